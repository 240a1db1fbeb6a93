#include "kernels/reference/family.hpp"
#include "kernels/reference/window.hpp"

namespace upgate::kernels {
namespace {

Formula with_depthwise(const cases::Problem& problem, const cases::PostOp& post_op,
                       const Inputs& inputs, const Formula& before) {
  const auto taps = cases::product(post_op.window.kernel);
  const auto precision = precision_of(problem.destination);
  return [=, &problem, &post_op, &weights = inputs["dw:weights"],
          &bias = inputs["dw:bias"]](const Dims& index) {
    if (element_of(problem.destination.type).is_integer()) return Estimate{0, INFINITY};
    Sum sum;
    for_each_tap(post_op.window, index, true, problem.destination.dims, [&](auto& at, auto tap) {
      sum.add(before(at).rounded(precision) * Estimate{weights[index[1] * taps + tap]});
    });
    return sum.total() + Estimate{bias[index[1]]};
  };
}

Formula with_post_op(const cases::Problem& problem, const cases::PostOp& post_op,
                     const Inputs& inputs, const Input& operand, const Formula& before) {
  const auto& name = post_op.algorithm;
  if (name == "dw") return with_depthwise(problem, post_op, inputs, before);
  if (name == "sum") {
    return [before, &post_op, &old = inputs["dst"]](const Dims& index) {
      return before(index) +
             Estimate{post_op.alpha} * (Estimate{old(index)} - Estimate{post_op.beta});
    };
  }
  if (name.starts_with("eltwise_")) {
    return [before, function = eltwise_function(name, post_op.alpha, post_op.beta)](
               const Dims& index) { return function(before(index)); };
  }
  return [before, function = binary_function(name), &operand](const Dims& index) {
    return function(before(index), {operand(index)});
  };
}

}  // namespace

Formula with_post_ops(const cases::Problem& problem, const Inputs& inputs, Formula formula) {
  for (int index = 0; const auto& post_op : problem.post_ops) {
    const auto& operand = inputs[post_op_operand(post_op, index++)];
    formula = with_post_op(problem, post_op, inputs, operand, formula);
  }
  if (!inputs.has("scales:dst") && !inputs.has("zero_points:dst")) return formula;
  return [formula, &scale = inputs["scales:dst"], &zero = inputs["zero_points:dst"]](auto& index) {
    return formula(index) / Estimate{scale(index)} + Estimate{zero(index)};
  };
}

}  // namespace upgate::kernels
