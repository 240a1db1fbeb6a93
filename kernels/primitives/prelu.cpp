#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"

// A ReLU whose negative slopes are a second tensor, which may be broadcast.
namespace upgate::kernels::primitives::prelu {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  add_wide_source(problem, operands);
  operands.read("weights", Role::source, problem.sources[1], data_pattern);
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &slopes = inputs["weights"], &gradient = inputs["diff_dst"];
  const int shared = broadcast_axes(slopes.dims());
  const auto of_source = [&](const Dims& index) {
    const auto slope =
        between(source(index) > 0 ? 1 : slopes(index), source(index) < 0 ? slopes(index) : 1);
    return slope * Estimate{gradient(index)};
  };
  const auto of_slopes = [&, shared](const Dims& index) {
    Sum sum;
    along(index, source.dims(), shared,
          [&](const Dims& at) { sum.add(std::min(source(at), 0.) * gradient(at)); });
    return sum.total();
  };
  return {{"dst", {[&](auto& index) { return rectified({source(index)}, {slopes(index)}); }}},
          {"diff_src", {of_source}},
          {"diff_weights", {of_slopes, group_cost(problem.destination.dims, shared)}}};
}

const Primitive record{add_operands, expect,
                       [](auto& /*problem*/, auto& name) { return name != "dst"; }};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  if (!p.problem.backward())
    return era::create(p, dnnl_prelu_forward_primitive_desc_create, p.propagation(), p["src"],
                       p["weights"], p["dst"]);
  return era::create(p, dnnl_prelu_backward_primitive_desc_create, p["src"], p["weights"],
                     p["diff_src"], p["diff_weights"], p["diff_dst"]);
}

#endif
}  // namespace upgate::kernels::primitives::prelu
