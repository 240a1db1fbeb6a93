#include "kernels/reference/primitive.hpp"

#include "kernels/attributes.hpp"

namespace upgate::kernels {

Expectations expectations_of(const cases::Problem& problem, const Inputs& inputs) {
  auto expectations = primitive_of(problem).expect(problem, inputs);
  if (!problem.backward())
    expectations["dst"] = with_attributes(problem, inputs, expectations.at("dst"));
  return expectations;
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

double group_cost(const Dims& dims, int mask) {
  constexpr std::int64_t small = 1 << 17;
  return cases::product(dims) <= small
             ? 1
             : 8 * static_cast<double>(cases::product(cases::masked(dims, mask)));
}

}  // namespace upgate::kernels
