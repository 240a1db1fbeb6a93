#pragma once
#include <string>

#include "core/report.hpp"

namespace upgate::dashboards {

// One entry for each cause: in full what the candidate brings and what was asked for by name, and
// in short what it fixes or shares with the baseline. Gains in speed are left to the tables.
[[nodiscard]] std::string findings_section(const core::Report& report);

}  // namespace upgate::dashboards
