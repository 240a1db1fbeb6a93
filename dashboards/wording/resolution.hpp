#pragma once
#include <string>

#include "core/report/report.hpp"

namespace upgate::dashboards {

// For what is inconclusive: the smallest change that could have been seen, and the budget that
// would settle it.
[[nodiscard]] std::string inconclusive_section(const core::Report& report);

// To two digits.
[[nodiscard]] util::Seconds rounded_up(util::Seconds budget);
// "--budget 90", rounded up.
[[nodiscard]] std::string budget_text(util::Seconds budget);

}  // namespace upgate::dashboards
