#include "kernels/reference/normalization.hpp"
#include "kernels/registry.hpp"

#if UPGATE_ERA == 3
UPGATE_MAY_LACK(layer_normalization_forward_primitive_desc_create_v2)
UPGATE_MAY_LACK(layer_normalization_backward_primitive_desc_create_v2)
#endif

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
  if (!p.problem.scale_type.empty()) {
    const auto type = type_named(p.problem.scale_type);
    const auto with = [&](auto function, auto... arguments) {
      return era::create(p, function, p.propagation(), arguments..., p.problem.epsilon,
                         p.normalization_flags());
    };
    return p.problem.backward()
               ? with(::dnnl_layer_normalization_backward_primitive_desc_create_v2, p["diff_src"],
                      p["diff_dst"], p["src"], p["variance"], type, type)
               : with(::dnnl_layer_normalization_forward_primitive_desc_create_v2, p["src"],
                      p["dst"], p["variance"], type);
  }
  return era::normalization(p, dnnl_layer_normalization_forward_primitive_desc_create,
                            dnnl_layer_normalization_backward_primitive_desc_create, p["variance"]);
}

#endif
}  // namespace upgate::kernels::primitives::lnorm
