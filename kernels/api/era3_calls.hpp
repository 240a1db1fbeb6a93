#pragma once
#include "kernels/api/shared.hpp"

// Helpers for the oneDNN 3.x calls in kernels/primitives.
namespace upgate::kernels::era {

// Calls a dnnl_*_primitive_desc_create function with the engine, the arguments and the attributes.
// A backward function gets the hint too.
template <class... Parameters, class... Arguments>
Description create(const Plan& plan,
                   dnnl_status_t (*function)(dnnl_primitive_desc_t*, dnnl_engine_t, Parameters...),
                   const Arguments&... arguments) {
  if constexpr (sizeof...(Parameters) == sizeof...(Arguments) + 2) {
    return make_description(function, engine(), arguments..., plan.hint.get(),
                            plan.attributes.get());
  } else {
    return make_description(function, engine(), arguments..., plan.attributes.get());
  }
}

Description create(const Plan& /*plan*/, Absent function, const auto&... /*arguments*/) {
  function.refuse();
}

Description describe_convolution(const Plan& p, auto forward, auto data, auto weights) {
  const auto& window = p.problem.window;
  const auto with = [&](auto function, auto... arguments) {
    return create(p, function, arguments..., window.strides.data(), window.dilation.data(),
                  window.pad_before.data(), window.pad_after.data());
  };
  return describe_weighted(p, with, forward, data, weights, p.algorithm());
}

// For a forward and a backward function that differ only in the forward one's kind of propagation.
Description either_way(const Plan& p, auto forward, auto backward, const auto&... arguments) {
  return p.problem.backward() ? create(p, backward, arguments...)
                              : create(p, forward, p.propagation(), arguments...);
}

// For a backward function that takes one of the forward tensors after the two gradients.
Description with_data(const Plan& p, auto forward, auto backward, dnnl_alg_kind_t algorithm,
                      auto... last) {
  if (!p.problem.backward())
    return create(p, forward, p.propagation(), algorithm, p["src"], p["dst"], last...);
  return create(p, backward, algorithm, p["diff_src"], p["diff_dst"],
                p["src"] != nullptr ? p["src"] : p["dst"], last...);
}

Description normalization(const Plan& p, auto forward, auto backward, auto... own) {
  const auto with = [&](auto function, auto... layouts) {
    return create(p, function, p.propagation(), layouts..., own..., p.problem.epsilon,
                  p.normalization_flags());
  };
  return p.problem.backward() ? with(backward, p["diff_src"], p["diff_dst"], p["src"])
                              : with(forward, p["src"], p["dst"]);
}

}  // namespace upgate::kernels::era
