#include "kernels/reference/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include "kernels/reference/element.hpp"

namespace upgate::kernels {
namespace {

// A prime, so that the pattern lines up with no dimension.
constexpr std::size_t pattern_length = 4093;

// Drawing takes longer than a small case does, so each pattern is kept.
Pattern drawn(const std::string& name, int lowest, int highest, float unit) {
  thread_local std::map<std::tuple<std::string, int, int, float>, Pattern> known;
  auto& pattern = known[{name, lowest, highest, unit}];
  if (!pattern.empty()) return pattern;
  std::uint64_t state = 0;
  const auto next = [&state](std::uint64_t salt) {
    state = (state + salt) * 6364136223846793005U + 1442695040888963407U;  // Knuth's MMIX generator
    return static_cast<int>(state >> 40U);
  };
  for (const char letter : name) next(letter);
  pattern.resize(pattern_length);
  for (auto& value : pattern)
    value = unit * static_cast<float>(lowest + next(0) % (highest - lowest + 1));
  return pattern;
}

}  // namespace

Pattern data_pattern(const std::string& type, const std::string& name) {
  const auto& element = element_of(type);
  if (!element.is_unsigned())
    return stored(drawn(name, -7, 7,
                        element.is_integer() ? 1
                        : element.bits == 4  ? 0.5F
                                             : 0.125F),
                  type);
  auto pattern = drawn(name, 0, 15, 1);
  for (std::size_t i = 13; i < pattern.size(); i += 127) pattern[i] += 128;
  return stored(pattern, type);
}

Pattern wide_pattern(const std::string& type, const std::string& name) {
  const auto& element = element_of(type);
  if (element.bits == 4 && element.is_integer())
    return drawn(name, static_cast<int>(element.lowest), static_cast<int>(element.highest), 1.0F);
  if (element.is_unsigned()) return drawn(name, 0, 255, 1);
  return stored(drawn(name, -127, 127, element.is_integer() ? 1 : 0.0625F), type);
}

Pattern positive_pattern(const std::string& type, const std::string& name) {
  return element_of(type).is_integer() ? drawn(name, 1, 3, 1)
                                       : stored(drawn(name, 4, 12, 0.125F), type);
}

Pattern weights_pattern(const std::string& type, const std::string& name, std::int64_t length) {
  const auto& element = element_of(type);
  if (element.bits == 4) return wide_pattern(type, name);
  if (element.is_integer()) return drawn(name, element.is_unsigned() ? 0 : -3, 3, 2);
  return scaled(data_pattern(type, name), element.bits == 8 ? 1 : 2 * shrinkage(length));
}

Pattern condition_pattern(const std::string& /*type*/, const std::string& name) {
  auto pattern = drawn(name, -1, 2, 1);
  for (auto& value : pattern) value = std::max(value, 0.F);
  return pattern;
}

Pattern powers_pattern(const std::string& name) {
  auto pattern = drawn(name, -1, 1, 1);
  for (auto& value : pattern) value = std::exp2(value);
  return pattern;
}

Pattern stored(Pattern pattern, const std::string& type) {
  if (type == "f32") return pattern;
  const auto& element = element_of(type);
  for (auto& value : pattern) value = element.nearest(value);
  return pattern;
}

float shrinkage(std::int64_t length) {
  return std::ldexp(1.F, -static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length)) / 2));
}

Pattern unrolled(const Pattern& pattern, std::int64_t count) {
  Pattern values;
  values.reserve(count);
  for (; count > 0; count -= std::ssize(pattern))
    values.insert(values.end(), pattern.begin(),
                  pattern.begin() + std::min(count, std::ssize(pattern)));
  return values;
}

Pattern scaled(Pattern pattern, float factor, float shift) {
  for (auto& value : pattern) value = value * factor + shift;
  return pattern;
}

}  // namespace upgate::kernels
