#include "kernels/attributes.hpp"

#include <bit>

#include "kernels/halves.hpp"
#include "kernels/reference/functions.hpp"
#include "kernels/reference/window.hpp"

#if UPGATE_ERA == 3
UPGATE_MAY_LACK(post_ops_append_binary_v2)
UPGATE_MAY_LACK(primitive_attr_set_scales)
UPGATE_MAY_LACK(primitive_attr_set_scales_v2)
UPGATE_MAY_LACK(primitive_attr_set_zero_points)
UPGATE_MAY_LACK(primitive_attr_set_zero_points_v2)
#endif

namespace upgate::kernels {
#ifndef UPGATE_BINDING
namespace {

// `varying` is the pattern where the value is not common.
Operand quantisation_operand(const cases::Problem& problem, const std::string& kind,
                             const cases::Quantisation& given, const Pattern& varying) {
  const auto& tensor = given.operand == "weights" ? problem.weights
                       : given.operand == "dst"   ? problem.destination
                                                  : problem.sources[0];
  auto dims = cases::masked(tensor.dims, given.mask);
  auto groups = given.groups;
  if (!groups.empty()) groups.insert(groups.begin(), dims.size() - groups.size(), 1);
  for (std::size_t axis = 0; axis < groups.size(); ++axis) dims[axis] /= groups[axis];
  // A list of 4-bit values must end on a whole byte.
  const auto count = cases::product(dims);
  const bool is_odd = element_of(given.type).bits == 4 && count % 2 == 1;
  return {.name = kind + ":" + given.operand,
          .role = Role::constant,
          .tensor = plain({count + (is_odd ? 1 : 0)}, given.type),
          .pattern = stored(given.mask == 0 ? Pattern{given.value} : varying, given.type),
          .broadcast_dims = dims,
          .groups = groups,
          .is_host_scalar = given.is_host_scalar};
}

// A short pattern could line up with the rows of a matrix of values, and give all rows the same.
void add_quantisation_operands(const cases::Problem& problem, Operands& operands) {
  for (const auto& given : problem.scales) {
    const bool shrinks = given.operand == "weights" && element_of(given.type).bits > 8;
    const auto unit = shrinks ? shrinkage(problem.reduction_length()) / 4 : 1;
    const auto varying = std::has_single_bit<unsigned>(given.mask) ? Pattern{1, 0.5, 2}
                                                                   : powers_pattern(given.operand);
    operands.list.push_back(quantisation_operand(problem, "scales", given, scaled(varying, unit)));
  }
  for (const auto& given : problem.zero_points) {
    const auto varying = std::has_single_bit<unsigned>(given.mask)
                             ? Pattern{1, 0, 3, 2, 5}
                             : positive_pattern("u8", given.operand);
    operands.list.push_back(quantisation_operand(problem, "zero_points", given, varying));
  }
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
                     const Inputs& inputs, int number, const Formula& before) {
  const auto& name = post_op.algorithm;
  const auto& operand = inputs[post_op_operand(post_op, number)];
  if (name == "binary_select") {
    return selected(inputs[condition_operand(number)], before,
                    [&operand](const Dims& index) { return Estimate{operand(index)}; });
  }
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
    if (post_op.algorithm == "binary_select")
      operands.read(condition_operand(index), Role::source, plain(problem.destination.dims, "s8"),
                    condition_pattern);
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
    before.formula = with_post_op(problem, post_op, inputs, index++, before.formula);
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

std::string condition_operand(int index) { return "condition:" + std::to_string(index); }

Formula selected(const Input& condition, const Formula& if_true, const Formula& if_false) {
  return [=, &condition](const Dims& index) {
    return (condition(index) != 0 ? if_true : if_false)(index);
  };
}

#elif UPGATE_ERA == 3

void era::adapt(Plan& plan) {
  if (primitive_of(plan.problem).rnn_scales != nullptr) return;
  // Each later function takes more, and the oldest that will do is called.
  const auto set = [&](const cases::Quantisation& given, auto by_mask, auto typed, auto on_host) {
    auto* attributes = plan.attributes.get();
    const int argument = number_of(given.operand);
    if (given.is_basic()) return by_mask(attributes, argument, given.mask);
    const auto with = [&](auto function, auto... last) {
      return function(attributes, argument, given.mask, static_cast<int>(given.groups.size()),
                      Sizes(given.groups), type_named(given.type), last...);
    };
    return given.is_host_scalar ? with(on_host, 1) : with(typed);
  };
  for (const auto& given : plan.problem.scales) {
    check(set(given, dnnl_primitive_attr_set_scales_mask, ::dnnl_primitive_attr_set_scales,
              ::dnnl_primitive_attr_set_scales_v2),
          "setting scales");
  }
  for (const auto& given : plan.problem.zero_points) {
    check(set(given, dnnl_primitive_attr_set_zero_points_mask,
              ::dnnl_primitive_attr_set_zero_points, ::dnnl_primitive_attr_set_zero_points_v2),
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
  if (name == "binary_select") {
    return ::dnnl_post_ops_append_binary_v2(post_ops, algorithm_named(name),
                                            plan[post_op_operand(post_op, index)],
                                            plan[condition_operand(index)]);
  }
  return dnnl_post_ops_append_binary(post_ops, algorithm_named(name),
                                     plan[post_op_operand(post_op, index)]);
}

#endif
}  // namespace upgate::kernels
