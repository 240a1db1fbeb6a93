#include "kernels/reference/normalization.hpp"
#include "kernels/registry.hpp"

// Layer normalisation: the statistics are taken along the last axis.
namespace upgate::kernels::primitives::lnorm {
#ifndef UPGATE_BINDING

Grouping grouping_of(const cases::Problem& problem) {
  const auto& dims = problem.destination.dims;
  const int last = 1 << (dims.size() - 1);
  return {.dims = dims, .shared = last, .channels = last};
}

const Primitive record = normalization_record<grouping_of>;

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::normalization(p, dnnl_layer_normalization_forward_primitive_desc_create,
                            dnnl_layer_normalization_backward_primitive_desc_create, p["variance"]);
}

#endif
}  // namespace upgate::kernels::primitives::lnorm
