#include "kernels/reference/normalization.hpp"
#include "kernels/registry.hpp"

// Batch normalisation: each channel has its own statistics.
namespace upgate::kernels::primitives::bnorm {
#ifndef UPGATE_BINDING

Grouping grouping_of(const cases::Problem& problem) {
  return {.dims = problem.destination.dims, .shared = ~0b10, .channels = 0b10};
}

const Primitive record = normalization_record<grouping_of>;

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::normalization(p, dnnl_batch_normalization_forward_primitive_desc_create,
                            dnnl_batch_normalization_backward_primitive_desc_create);
}

#endif
}  // namespace upgate::kernels::primitives::bnorm
