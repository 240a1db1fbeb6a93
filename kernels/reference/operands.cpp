#include "kernels/reference/operands.hpp"

#include <algorithm>
#include <utility>

#include "kernels/reference/family.hpp"

namespace upgate::kernels {
namespace {

void add_quantisation(const cases::Problem& problem, Operands& operands) {
  const auto add = [&](const std::string& kind, const std::string& type,
                       const cases::Quantisation& given, const Pattern& varying) {
    const auto count = cases::product(dims_of(problem, given));
    operands.read(kind + ":" + given.operand, Role::constant, plain({count}, type),
                  given.mask == 0 ? Pattern{given.value} : varying);
  };
  for (const auto& given : problem.scales) {
    const auto unit = given.operand == "weights" ? shrinkage(problem.reduction_length()) / 4 : 1;
    add("scales", "f32", given, {unit, unit / 2, unit * 2});
  }
  for (const auto& given : problem.zero_points) add("zero_points", "s32", given, {1, 0, 3, 2, 5});
}

void add_depthwise(const cases::Problem& problem, const cases::PostOp& post_op,
                   Operands& operands) {
  const auto& kernel = post_op.window.kernel;
  const auto& type = problem.weights.type;
  operands.read("dw:weights", Role::constant,
                {{problem.channels, 1, 1, kernel[0], kernel[1]}, type, "any"},
                weights_pattern(type, "dw", cases::product(kernel)));
  if (!problem.bias.present()) return;
  operands.read("dw:bias", Role::constant, plain({problem.channels}, "f32"),
                data_pattern("f32", "dw:bias"));
}

void add_post_ops(const cases::Problem& problem, Operands& operands) {
  const auto destination = [&] { return std::ranges::find(operands.list, "dst", &Operand::name); };
  for (int index = 0; const auto& post_op : problem.post_ops) {
    const auto name = post_op_operand(post_op, index++);
    const auto& type = post_op.operand.type;
    if (post_op.algorithm == "sum") {
      destination()->pattern = problem.in_place ? operands.list[0].pattern
                                                : data_pattern(problem.destination.type, "dst");
    } else if (post_op.algorithm == "dw") {
      destination()->tensor = post_op.operand;
      add_depthwise(problem, post_op, operands);
    } else if (post_op.operand.present()) {
      operands.read(
          name, Role::source, post_op.operand,
          (post_op.algorithm == "binary_div" ? positive_pattern : data_pattern)(type, name));
    }
  }
}

}  // namespace

void Operands::read(const std::string& name, Role role, const cases::Tensor& tensor,
                    Pattern pattern) {
  list.push_back({name, role, tensor, std::move(pattern)});
}

void Operands::write(const std::string& name, Role role, const cases::Tensor& tensor) {
  list.push_back({.name = name, .role = role, .tensor = tensor, .written = true});
}

const Operand* Operands::find(const std::string& name) const {
  const auto found = std::ranges::find(list, name, &Operand::name);
  return found == list.end() ? nullptr : &*found;
}

cases::Tensor plain(const cases::Dims& dims, const std::string& type) {
  return {.dims = dims, .type = type, .tag = std::string("abcdefghijkl").substr(0, dims.size())};
}

cases::Dims dims_of(const cases::Problem& problem, const cases::Quantisation& given) {
  const auto& tensor = given.operand == "weights" ? problem.weights
                       : given.operand == "dst"   ? problem.destination
                                                  : problem.sources[0];
  return cases::masked(tensor.dims, given.mask);
}

std::string post_op_operand(const cases::PostOp& post_op, int index) {
  return (post_op.algorithm == "prelu" ? "prelu:" : "binary:") + std::to_string(index);
}

cases::Problem forward_of(cases::Problem problem) {
  if (problem.backward()) problem.in_place = false;
  problem.data_gradient = problem.weights_gradient = false;
  return problem;
}

Operands forward_operands(const cases::Problem& problem) {
  Operands operands;
  family_of(problem).add_operands(problem, operands);
  operands.write("dst", Role::destination, problem.destination);
  if (problem.kind != "rnn") add_quantisation(problem, operands);
  add_post_ops(problem, operands);
  return operands;
}

Operands backward_operands(const cases::Problem& problem) {
  const auto forward = forward_operands(problem);
  const auto& family = family_of(problem);
  Operands operands;
  for (const auto& [name, role, tensor, pattern, written] : forward.list) {
    if (family.backward_reads(problem, name)) operands.read(name, role, tensor, pattern);
    const auto gradient = "diff_" + name;
    if (name.starts_with("dst")) {
      operands.read(gradient, Role::source, tensor, data_pattern(tensor.type, gradient));
    } else if (name.starts_with("src")
                   ? problem.data_gradient
                   : problem.weights_gradient && name != "mean" && name != "variance") {
      operands.write(gradient, Role::destination, tensor);
    }
  }
  if (problem.kind != "rnn") return operands;
  // An RNN keeps all gradients in f32, and adds to those of its weights.
  for (auto& operand : operands.list) {
    if (!operand.name.starts_with("diff_")) continue;
    operand.tensor.type = "f32";
    if (operand.written && !operand.name.starts_with("diff_src")) operand.pattern = {0};
  }
  return operands;
}

}  // namespace upgate::kernels
