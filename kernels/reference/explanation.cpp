#include "kernels/reference/explanation.hpp"

#include <algorithm>
#include <set>

#include "kernels/reference/check.hpp"

namespace upgate::kernels {
namespace {

// Positions in logical order: all of them, or an even spread plus the requested index.
std::set<std::int64_t> positions_in(const Dims& dims, const core::protocol::Explain& request) {
  const auto elements = cases::product(dims);
  const auto count = std::min(elements, request.most_results);
  std::set<std::int64_t> positions;
  for (std::int64_t number = 0; number < count; ++number)
    positions.insert(count == 1 ? 0 : number * (elements - 1) / (count - 1));
  if (request.index.size() != dims.size()) return positions;
  std::int64_t position = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis)
    position = position * dims[axis] + std::min(request.index[axis], dims[axis] - 1);
  positions.insert(position);
  return positions;
}

std::vector<core::protocol::Bounded> results_of(const Operand& operand, const Expectation& expected,
                                                const core::protocol::Explain& request) {
  const auto& dims = operand.tensor.dims;
  std::vector<core::protocol::Bounded> results;
  for (const auto position : positions_in(dims, request)) {
    Dims index(dims.size());
    auto rest = position;
    for (auto axis = dims.size(); axis-- > 0; rest /= dims[axis]) index[axis] = rest % dims[axis];
    if (const auto bounds = bounds_of(expected.formula(index), element_of(operand.tensor.type)))
      results.push_back({position, bounds->first, bounds->second});
  }
  return results;
}

}  // namespace

std::vector<core::protocol::Explained> explain(const core::protocol::Explain& request) {
  const auto& problem = request.problem;
  const Inputs inputs(problem);
  const auto expectations =
      request.most_results > 0 ? expectations_of(problem, inputs) : Expectations{};
  std::vector<core::protocol::Explained> operands;
  const auto add = [&](const Operands& pass, bool is_backward) {
    for (const auto& operand : pass.list) {
      auto values = operand.pattern;
      values.resize(std::min(std::ssize(values), cases::product(operand.tensor.dims)));
      operands.push_back({operand.name, operand.tensor, values, operand.written,
                          operand.role == Role::constant, is_backward});
      const auto expected = expectations.find(operand.name);
      if (operand.written && is_backward == problem.backward() && expected != expectations.end())
        operands.back().results = results_of(operand, expected->second, request);
    }
  };
  add(forward_operands(forward_of(problem)), false);
  if (problem.backward()) add(backward_operands(problem), true);
  return operands;
}

}  // namespace upgate::kernels
