#include "kernels/reference/check.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <sstream>

namespace upgate::kernels {
namespace {
using core::protocol::Outcome;
using core::protocol::SymptomKind;

// In multiply-adds: the overhead of each element, and the highest cost of one that is still
// checked.
constexpr double element_cost = 32, highest_cost = 3e8;
// Nor may one element cost this many budgets.
constexpr double most_budgets = 100;
constexpr std::int64_t fewest_samples = 4;
// Past this many elements, a tensor is only sampled, and never walked.
constexpr std::int64_t most_walked = 1 << 26;

// Tells whether an element still holds the filler.
auto filler_test(const Output& output) {
  return [&element = element_of(output.operand.tensor.type), memory = output.memory.data(),
          codes = std::array{filler_code(output.operand, 0), filler_code(output.operand, 1)}](
             std::int64_t offset) { return element.code_at(memory, offset) == codes[offset % 2]; };
}

// The root mean square of the errors, relative to that of the values.
class RelativeError {
 public:
  // A value that is hardly larger than its bound, such as a tie, says nothing of accuracy.
  void add(Estimate expected, double got, double largest) {
    if (!(expected.error < std::abs(expected.value) / 2) || !(std::abs(expected.value) < largest) ||
        !std::isfinite(got))
      return;
    errors_ += (got - expected.value) * (got - expected.value);
    values_ += expected.value * expected.value;
    ++count_;
  }
  // 0 for too few elements. No error counts as less than the rounding of the stored type.
  [[nodiscard]] double of(const Element& element) const {
    constexpr int fewest = 32;
    if (count_ < fewest || element.is_integer() || !std::isfinite(errors_ / values_)) return 0;
    return std::max(std::sqrt(errors_ / values_), element.precision / 2);
  }

 private:
  double errors_ = 0, values_ = 0;
  int count_ = 0;
};

// Visits the first element, the last, and random ones, which often lie at an edge.
template <class Visit>
void sample(const Dims& dims, std::int64_t count, const Visit& visit) {
  std::mt19937_64 random(dims.size());
  Dims index(dims.size());
  for (std::int64_t number = 0; number < count; ++number) {
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const auto choice = number < 2 ? number : static_cast<std::int64_t>(random() % 8);
      index[axis] =
          choice < 2 ? choice * (dims[axis] - 1) : static_cast<std::int64_t>(random() % dims[axis]);
    }
    visit(index);
  }
}

std::string wrong_element(const std::string& name, const Dims& index, double got,
                          Estimate expected) {
  std::ostringstream text;
  text << name;
  for (const auto position : index) text << '[' << position << ']';
  text << " is " << got << ", not " << expected.value;
  return text.str();
}

// The range of values that a correct computation could have stored; empty if any value is correct.
std::optional<std::pair<double, double>> bounds_of(Estimate expected, const Element& element) {
  const double error = expected.rounded(element.precision).error + element.smallest;
  if (!std::isfinite(expected.value + error)) return std::nullopt;
  const double low = expected.value - error;
  const double high = expected.value + error;
  if (!element.is_integer()) {
    if (low < element.lowest || high > element.highest) return std::nullopt;
    return std::pair{low, high};
  }
  // f32 cannot hold the highest s32, so the library saturates a little below it.
  const double ceiling = std::min(element.highest, 0x1p31 - 128);
  return std::pair{std::clamp(std::nearbyint(low), element.lowest, ceiling),
                   std::clamp(std::nearbyint(high), element.lowest, element.highest)};
}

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
    const auto estimate = expected.formula(index_at(position, dims));
    if (const auto bounds = bounds_of(estimate, element_of(operand.tensor.type)))
      results.push_back({position, bounds->first, bounds->second});
  }
  return results;
}

}  // namespace

void report(Outcome& outcome, SymptomKind symptom, const std::string& detail, const Dims& index) {
  if (outcome.symptom != SymptomKind::none) return;
  outcome.symptom = symptom;
  outcome.detail = detail;
  outcome.index = index;
}

bool admits(Estimate expected, const Element& element, double got) {
  const auto bounds = bounds_of(expected, element);
  return !bounds || (bounds->first <= got && got <= bounds->second);
}

void check_values(const Output& output, const Expectation& expected, Outcome& outcome,
                  double budget) {
  const auto& [operand, addressing, memory] = output;
  const auto& element = element_of(operand.tensor.type);
  const auto elements = cases::product(addressing.dims);
  const auto is_unwritten = [&, is_filler = filler_test(output)](std::int64_t offset) {
    return output.operand.pattern.empty() && is_filler(offset);
  };
  const auto of_all = [&](std::int64_t count, std::int64_t among) {
    return std::to_string(count) + " of " + std::to_string(among) +
           (among < elements ? " sampled" : "");
  };

  std::int64_t unwritten = 0;
  // In a narrower float, a result may have the filler's bits.
  if (!element.is_integer() && element.bits > 8 && elements <= most_walked)
    addressing.walk(addressing.dims,
                    [&](auto offset) { unwritten += is_unwritten(offset) ? 1 : 0; });
  if (unwritten > 0)
    report(outcome, SymptomKind::unwritten,
           of_all(unwritten, elements) + " elements of " + operand.name + " are never written");
  if (expected.cost > std::min(highest_cost, most_budgets * budget)) {
    outcome.coverage = Outcome::none;
    return;
  }

  const auto count = std::clamp<std::int64_t>(std::llround(budget / (expected.cost + element_cost)),
                                              std::min(fewest_samples, elements), elements);
  std::int64_t wrong = 0;
  std::string first;
  Dims first_index;
  unwritten = 0;
  RelativeError error;
  const auto compare = [&](const Dims& index) {
    const auto offset = output.addressing.offset(index);
    const double got = element.read(output.memory.data(), offset);
    const auto estimate = expected.formula(index);
    error.add(estimate, got, element.highest);
    if (admits(estimate, element, got)) return;
    if (++wrong == 1) {
      first = wrong_element(output.operand.name, index, got, estimate);
      first_index = index;
    }
    unwritten += is_unwritten(offset) ? 1 : 0;
  };
  if (count == elements) {
    along(addressing.dims, addressing.dims, all_axes, compare);
  } else {
    sample(addressing.dims, count, compare);
    outcome.coverage = std::max<int>(outcome.coverage, Outcome::sampled);
  }
  outcome.error = std::max(outcome.error, error.of(element));
  if (wrong > unwritten)
    report(outcome, SymptomKind::value, of_all(wrong, count) + " elements are wrong: " + first,
           first_index);
  if (wrong > 0)
    report(outcome, SymptomKind::unwritten,
           of_all(wrong, count) + " elements of " + operand.name + " are never written");
}

void check_surroundings(const Output& output, Outcome& outcome) {
  const auto& addressing = output.addressing;
  const auto& name = output.operand.name;
  const auto& element = element_of(output.operand.tensor.type);
  const auto places = static_cast<std::int64_t>(output.memory.size() * 8 / element.bits);
  if (output.memory.size() == element.bytes_of(cases::product(addressing.dims)) ||
      places > most_walked)
    return;
  enum Use : char { gap, padding, value };
  std::vector uses(places, gap);
  addressing.walk(addressing.padded, [&](auto offset) { uses[offset] = padding; });
  addressing.walk(addressing.dims, [&](auto offset) { uses[offset] = value; });
  const auto is_filler = filler_test(output);
  for (std::int64_t offset = 0; offset < places; ++offset) {
    if (uses[offset] == gap && !is_filler(offset))
      return report(outcome, SymptomKind::overrun,
                    "it writes between the strided elements of " + name);
    if (uses[offset] == padding && element.read(output.memory.data(), offset) != 0)
      return report(outcome, SymptomKind::padding,
                    "it leaves the padding of " + name + " not zero");
  }
}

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
                          operand.role == Role::constant, is_backward, operand.is_host_scalar});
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
