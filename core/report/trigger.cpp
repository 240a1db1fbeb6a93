#include "core/report/trigger.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace upgate::core {

bool Trigger::Condition::admits(const std::string& value) const {
  if (!values.empty()) return util::has(values, value) != is_negated;
  const auto number = util::parse_number<std::int64_t>(value).value_or(0);
  return number >= least.value_or(number) && number <= most.value_or(number) &&
         (multiple_of == 0 || number % multiple_of == 0) &&
         (no_multiple_of == 0 || number % no_multiple_of != 0);
}

std::string Trigger::Condition::text() const {
  if (values == Strings{"none"}) return (is_negated ? "any " : "no ") + feature;
  if (!values.empty())
    return fmt::format("{} {} {}", feature, is_negated ? "≠" : "=", util::join(values, "|"));
  const auto name = is_irregular ? "some " + feature : feature;
  auto text = least && least == most ? fmt::format("{} = {}", name, *least)
              : least && most        ? fmt::format("{} from {} to {}", name, *least, *most)
              : least                ? fmt::format("{} ≥ {}", name, *least)
              : most                 ? fmt::format("{} ≤ {}", name, *most)
                                     : name;
  if (multiple_of > 0) text += fmt::format(" divisible by {}", multiple_of);
  if (no_multiple_of > 0) text += fmt::format(" not divisible by {}", no_multiple_of);
  return text;
}

std::string Trigger::text() const {
  return fmt::format(
      "any {}{}{}{}", primitive, implementation.empty() ? "" : " on " + implementation,
      conditions.empty() ? "" : " with ", util::listed(util::map(conditions, &Condition::text)));
}

bool Trigger::is_met_by(const cases::Point& point, const std::string& its_implementation) const {
  if (point.ranges->primitive != primitive ||
      (!implementation.empty() && implementation != its_implementation))
    return false;
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    if (!condition.feature.starts_with("--")) return condition.admits(point[condition.feature]);
    return !condition.values.empty() &&
           util::has(point.other_options, condition.feature + "=" + condition.values.front());
  });
}

}  // namespace upgate::core
