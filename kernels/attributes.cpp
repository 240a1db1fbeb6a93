#include "kernels/attributes.hpp"

#include "kernels/halves.hpp"
#include "kernels/reference/functions.hpp"
#include "kernels/reference/window.hpp"

namespace upgate::kernels {
#ifndef UPGATE_BINDING
namespace {

void add_quantisation_operands(const cases::Problem& problem, Operands& operands) {
  const auto add = [&](const std::string& kind, const std::string& type,
                       const cases::Quantisation& given, const Pattern& varying) {
    const auto& tensor = given.operand == "weights" ? problem.weights
                         : given.operand == "dst"   ? problem.destination
                                                    : problem.sources[0];
    const auto dims = cases::masked(tensor.dims, given.mask);
    operands.list.push_back({.name = kind + ":" + given.operand,
                             .role = Role::constant,
                             .tensor = plain({cases::product(dims)}, type),
                             .pattern = given.mask == 0 ? Pattern{given.value} : varying,
                             .broadcast_dims = dims});
  };
  for (const auto& given : problem.scales) {
    const auto unit = given.operand == "weights" ? shrinkage(problem.reduction_length()) / 4 : 1;
    add("scales", "f32", given, {unit, unit / 2, unit * 2});
  }
  for (const auto& given : problem.zero_points) add("zero_points", "s32", given, {1, 0, 3, 2, 5});
}

void add_depthwise_operands(const cases::Problem& problem, const cases::PostOp& post_op,
                            Operands& operands) {
  const auto& kernel = post_op.window.kernel;
  const auto& type = problem.weights.type;
  operands.read("dw:weights", Role::constant,
                {{problem.channels, 1, 1, kernel[0], kernel[1]}, type, "any"},
                weights_pattern(type, "dw", cases::product(kernel)));
  if (problem.bias.present())
    operands.read("dw:bias", Role::constant, plain({problem.channels}, "f32"), data_pattern);
}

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

void add_attribute_operands(const cases::Problem& problem, Operands& operands) {
  if (primitive_of(problem).rnn_scales == nullptr) add_quantisation_operands(problem, operands);
  const auto destination = [&] { return std::ranges::find(operands.list, "dst", &Operand::name); };
  for (int index = 0; const auto& post_op : problem.post_ops) {
    const auto name = post_op_operand(post_op, index++);
    if (post_op.algorithm == "sum") {
      destination()->pattern = problem.in_place ? operands.list[0].pattern
                                                : data_pattern(problem.destination.type, "dst");
    } else if (post_op.algorithm == "dw") {
      destination()->tensor = post_op.operand;
      add_depthwise_operands(problem, post_op, operands);
    } else if (post_op.operand.present()) {
      operands.read(name, Role::source, post_op.operand,
                    post_op.algorithm == "binary_div" ? positive_pattern : data_pattern);
    }
  }
}

Expectation with_attributes(const cases::Problem& problem, const Inputs& inputs,
                            Expectation before) {
  for (int index = 0; const auto& post_op : problem.post_ops) {
    const auto& operand = inputs[post_op_operand(post_op, index++)];
    before.formula = with_post_op(problem, post_op, inputs, operand, before.formula);
    before.cost *= static_cast<double>(cases::product(post_op.window.kernel));
  }
  if (!inputs.has("scales:dst") && !inputs.has("zero_points:dst")) return before;
  return {
      [formula = before.formula, &scale = inputs["scales:dst"], &zero = inputs["zero_points:dst"]](
          auto& index) { return formula(index) / Estimate{scale(index)} + Estimate{zero(index)}; },
      before.cost};
}

std::string post_op_operand(const cases::PostOp& post_op, int index) {
  return (post_op.algorithm == "prelu" ? "prelu:" : "binary:") + std::to_string(index);
}

#elif UPGATE_ERA == 3

void era::adapt(Plan& plan) {
  if (primitive_of(plan.problem).rnn_scales != nullptr) return;
  auto* attributes = plan.attributes.get();
  for (const auto& [operand, mask, value] : plan.problem.scales)
    check(dnnl_primitive_attr_set_scales_mask(attributes, number_of(operand), mask),
          "setting scales");
  for (const auto& [operand, mask, value] : plan.problem.zero_points) {
    check(dnnl_primitive_attr_set_zero_points_mask(attributes, number_of(operand), mask),
          "setting zero points");
  }
}

dnnl_status_t era::append(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  const auto& post_op = plan.problem.post_ops[index];
  const auto& [name, alpha, beta, operand, window] = post_op;
  if (name == "sum")
    return dnnl_post_ops_append_sum(post_ops, alpha, static_cast<int>(beta), dnnl_data_type_undef);
  if (name == "prelu") return dnnl_post_ops_append_prelu(post_ops, cases::mask_of(operand.dims));
  if (name == "dw") {
    return dnnl_post_ops_append_dw(post_ops, type_named(plan.problem.weights.type),
                                   plan["dw:bias"] != nullptr ? dnnl_f32 : dnnl_data_type_undef,
                                   type_named(operand.type), window.kernel[0], window.strides[0],
                                   window.pad_before[0]);
  }
  if (!operand.present())
    return dnnl_post_ops_append_eltwise(post_ops, algorithm_named(name), alpha, beta);
  return dnnl_post_ops_append_binary(post_ops, algorithm_named(name),
                                     plan[post_op_operand(post_op, index)]);
}

#endif
}  // namespace upgate::kernels
