#include "kernels/reference/primitive.hpp"

#include "kernels/attributes.hpp"

namespace upgate::kernels {

Expectations expectations_of(const cases::Problem& problem, const Inputs& inputs) {
  auto expectations = primitive_of(problem).expect(problem, inputs);
  if (!problem.backward())
    expectations["dst"] = with_attributes(problem, inputs, expectations.at("dst"));
  return expectations;
}

void allow_for(const std::string& implementation, const cases::Problem& problem,
               Expectations& expectations) {
  const auto is = [&](const char* name) { return implementation.find(name) != std::string::npos; };
  // Winograd's transforms round the inputs themselves, so much that no bound would reveal a fault.
  for (auto& [name, expected] : expectations) expected.cost += is("wino") ? INFINITY : 0;
  // ACL sums in the tensor's own type, so benchdnn lets each result be off by one step of 1.
  if (problem.kind != "softmax" || !is("acl")) return;
  auto& formula = expectations.at("dst").formula;
  formula = [exact = formula, step = precision_of(problem.destination)](const Dims& index) {
    return exact(index).rounded(step) + Estimate{0, step};
  };
}

void add_wide_source(const cases::Problem& problem, Operands& operands) {
  operands.read("src", Role::source, problem.sources[0], wide_pattern);
}

std::vector<const Input*> parts_of(const cases::Problem& problem, const Inputs& inputs) {
  std::vector<const Input*> parts;
  while (parts.size() < problem.sources.size())
    parts.push_back(&inputs["part:" + std::to_string(parts.size())]);
  return parts;
}

double precision_of(const cases::Tensor& tensor) {
  return std::max(element_of(tensor.type).precision, f32_step);
}

double partial_precision(const cases::Problem& problem) {
  const auto& mode = problem.arithmetic.accumulation;
  if (mode == "f16") return element_of(mode).precision;
  if (mode != "relaxed" && mode != "any") return 0;
  return std::max(precision_of(problem.sources[0]), precision_of(problem.destination));
}

double group_cost(const Dims& dims, int mask) {
  constexpr std::int64_t small = 1 << 17;
  return cases::product(dims) <= small
             ? 1
             : 8 * static_cast<double>(cases::product(cases::masked(dims, mask)));
}

}  // namespace upgate::kernels
