#include "kernels/reference/normalization.hpp"
#include "kernels/registry.hpp"

#if UPGATE_ERA == 3
UPGATE_MAY_LACK(group_normalization_forward_primitive_desc_create)
UPGATE_MAY_LACK(group_normalization_backward_primitive_desc_create)
#endif

// Group normalisation: each group of channels has its own statistics in each image.
namespace upgate::kernels::primitives::gnorm {
#ifndef UPGATE_BINDING

// Splits the channels into two axes: the group, and the channel within the group.
Grouping grouping_of(const cases::Problem& problem) {
  auto dims = problem.destination.dims;
  dims[1] /= problem.group;
  dims.insert(dims.begin() + 1, problem.group);
  return {.dims = dims, .shared = ~0b11, .channels = 0b110};
}

const Primitive record = normalization_record<grouping_of>;

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::normalization(p, ::dnnl_group_normalization_forward_primitive_desc_create,
                            ::dnnl_group_normalization_backward_primitive_desc_create,
                            p.problem.group);
}

#endif
}  // namespace upgate::kernels::primitives::gnorm
