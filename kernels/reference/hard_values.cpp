#include "kernels/reference/hard_values.hpp"

#include <algorithm>
#include <cmath>

namespace upgate::kernels {
namespace {

// Depends on the position alone, so that values which are equal in two operands stay equal.
std::uint32_t scrambled(std::size_t position) {
  const auto product = (position + 1) * 0x9e3779b97f4a7c15U;
  return (product ^ product >> 29U) * 0xbf58476d1ce4e5b9U >> 32U;
}

// Moves each value by up to a step of bf16. A quarter stay as they are, to hit ties and kinks.
void fill_mantissas(Pattern& pattern) {
  thread_local Pattern factors;
  while (factors.size() < pattern.size()) {
    const auto bits = scrambled(factors.size());
    factors.push_back(bits % 4 == 0 ? 1
                                    : 1 + 0x1p-38F * static_cast<float>(static_cast<int>(bits)));
  }
  std::ranges::transform(pattern, factors, pattern.begin(), std::multiplies{});
}

// Large values have every size from the usual one to past f16's range, and so cross the places
// where exp overflows. Tiny values are all tiny, since larger ones would hide them in a sum.
void apply_data(const std::string& data, const std::string& type, Pattern& pattern) {
  const bool is_narrow = type == "f16";
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const auto choice = static_cast<int>(scrambled(i) >> 8U);
    auto& value = pattern[i];
    if (data == "large") value = std::ldexp(value, choice % (is_narrow ? 9 : 21));
    if (data == "tiny") value = std::ldexp(value, is_narrow ? -8 : -40);
    if (data == "masked" && choice % 3 == 0) value = -INFINITY;
  }
}

}  // namespace

void harden(const cases::Problem& problem, Operand& operand) {
  auto& pattern = operand.pattern;
  if (pattern.empty()) return;
  const auto& type = operand.tensor.type;
  if (operand.role == Role::source)
    std::ranges::rotate(pattern, pattern.begin() + problem.caller * 61L % std::ssize(pattern));
  if (type == "f32" && problem.sources[0].type == "f32" && problem.arithmetic.is_strict())
    fill_mantissas(pattern);
  if (!problem.data.empty() && (operand.name == "src" || operand.name == "part:0"))
    apply_data(problem.data, type, pattern);
}

}  // namespace upgate::kernels
