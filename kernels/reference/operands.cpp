#include "kernels/reference/operands.hpp"

#include <algorithm>
#include <utility>

#include "kernels/attributes.hpp"
#include "kernels/reference/hard_values.hpp"

namespace upgate::kernels {

void Operands::read(const std::string& name, Role role, const cases::Tensor& tensor,
                    Pattern pattern) {
  list.push_back({name, role, tensor, std::move(pattern)});
}

void Operands::read(const std::string& name, Role role, const cases::Tensor& tensor,
                    PatternMaker pattern) {
  read(name, role, tensor, pattern(tensor.type, name));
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

cases::Problem forward_of(cases::Problem problem) {
  if (problem.backward()) problem.in_place = false;
  problem.data_gradient = problem.weights_gradient = false;
  return problem;
}

Operands forward_operands(const cases::Problem& problem) {
  Operands operands;
  primitive_of(problem).add_operands(problem, operands);
  for (auto& operand : operands.list) harden(problem, operand);
  operands.write("dst", Role::destination, problem.destination);
  add_attribute_operands(problem, operands);
  return operands;
}

Operands backward_operands(const cases::Problem& problem) {
  const auto forward = forward_operands(problem);
  const auto& primitive = primitive_of(problem);
  Operands operands;
  for (const auto& operand : forward.list) {
    const auto& name = operand.name;
    const auto& tensor = operand.tensor;
    if (primitive.backward_reads(problem, name))
      operands.read(name, operand.role, tensor, operand.pattern);
    const auto gradient = "diff_" + name;
    if (name.starts_with("dst")) {
      operands.read(gradient, Role::source, tensor, data_pattern);
    } else if (name.starts_with("src")
                   ? problem.data_gradient
                   : problem.weights_gradient && name != "mean" && name != "variance") {
      operands.write(gradient, Role::destination, tensor);
    } else {
      continue;
    }
    primitive.adjust_gradient(problem, operands.list.back());
  }
  return operands;
}

}  // namespace upgate::kernels
