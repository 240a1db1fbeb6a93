#include "analysis/triggers/conditions.hpp"

#include <algorithm>

#include "util/ranges.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {
using Condition = core::Trigger::Condition;

// Adds to a divisor the limits that the values need.
Condition with_limits(Condition condition, const std::map<std::int64_t, bool>& shown) {
  std::vector<std::int64_t> showing;
  std::vector<std::int64_t> absent;
  for (const auto& [value, shows] : shown) {
    const bool is_admitted = condition.admits(std::to_string(value));
    if (shows) showing.push_back(value);
    if (shows && !is_admitted) condition.is_irregular = true;
    if (!shows && is_admitted) absent.push_back(value);
  }
  for (const auto value : absent) {
    if (value < showing.front()) {
      condition.least = showing.front();
    } else if (value > showing.back()) {
      condition.most = showing.back();
    } else {
      condition.is_irregular = true;
    }
  }
  return condition;
}

// A divisor counts as more than one limit, and less than two.
int length_of(const Condition& condition) {
  const bool has_divisor = condition.multiple_of + condition.no_multiple_of > 0;
  const bool is_one_value = condition.least && condition.least == condition.most;
  return (condition.is_irregular ? 100 : 0) + (has_divisor ? 3 : 0) + (condition.least ? 2 : 0) +
         (condition.most && !is_one_value ? 2 : 0);
}

}  // namespace

std::optional<Condition> condition_of(const cases::Feature& choice,
                                      const std::map<std::string, bool>& shown) {
  auto values = choice.values;
  for (const auto& [value, shows] : shown) util::add_once(values, value);
  const auto those = [&](bool shows) {
    return util::filter(values,
                        [&](auto& value) { return util::value_or(shown, value, !shows) == shows; });
  };
  const auto showing = those(true);
  const auto absent = those(false);
  if (absent.empty()) return std::nullopt;
  const bool is_negated = absent == Strings{"none"} || absent.size() + 1 < showing.size();
  return Condition{choice.name, is_negated ? absent : showing, is_negated};
}

std::optional<Condition> condition_of(const cases::Feature& number,
                                      const std::map<std::int64_t, bool>& shown) {
  if (std::ranges::all_of(shown, [](auto& entry) { return entry.second; })) return std::nullopt;
  auto best = with_limits({number.name}, shown);
  for (const std::int64_t divisor : {16, 8, 4, 2, 32, 64}) {
    if (number.counts_axes()) break;
    for (const auto& start : {Condition{.feature = number.name, .no_multiple_of = divisor},
                              Condition{.feature = number.name, .multiple_of = divisor}}) {
      const auto other = with_limits(start, shown);
      if (!other.is_irregular && length_of(other) < length_of(best)) best = other;
    }
  }
  if (best.most == number.least) best.least = best.most;
  if (best.least == number.most) best.most = best.least;
  return best;
}

std::optional<Condition> admitting(Condition condition, const std::string& value) {
  if (condition.admits(value)) return condition;
  if (condition.is_negated) {
    std::erase(condition.values, value);
  } else if (!condition.values.empty()) {
    condition.values.push_back(value);
  } else {
    // Other sizes past the old limit were seen not to show it, so only some do.
    const auto number = util::parse_number<std::int64_t>(value).value_or(0);
    if (number < condition.least.value_or(number)) condition.least = number;
    if (number > condition.most.value_or(number)) condition.most = number;
    if (!condition.admits(value)) condition.multiple_of = condition.no_multiple_of = 0;
    condition.is_irregular = true;
  }
  if (condition == Condition{.feature = condition.feature, .is_negated = true}) return std::nullopt;
  return condition;
}

}  // namespace upgate::analysis
