#pragma once
#include <map>
#include <optional>

#include "cases/ranges/ranges.hpp"
#include "core/report/trigger.hpp"

// Sums up which values of one feature showed a finding.
namespace upgate::analysis {

// Each map tells whether a value showed it, and at least one did. These return nothing if all did.
[[nodiscard]] std::optional<core::Trigger::Condition> condition_of(
    const cases::Feature& choice, const std::map<std::string, bool>& shown);
// The simplest rule that fits: a range, a divisor, or both.
[[nodiscard]] std::optional<core::Trigger::Condition> condition_of(
    const cases::Feature& number, const std::map<std::int64_t, bool>& shown);

// The condition, eased just enough to admit a further value that showed the finding. Empty if
// nothing is left of it.
[[nodiscard]] std::optional<core::Trigger::Condition> admitting(core::Trigger::Condition condition,
                                                                const std::string& value);

}  // namespace upgate::analysis
