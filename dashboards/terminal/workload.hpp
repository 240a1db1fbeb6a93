#pragma once
#include <string>

#include "core/report/report.hpp"

namespace upgate::dashboards {

// How much of its file a workload replays, what it skips and why, and its notes.
[[nodiscard]] std::string coverage_text(const core::Workload& workload);

// A line for each file of a report, and the kernels that changed under each command.
[[nodiscard]] std::string own_workloads_section(const core::Report& report);

}  // namespace upgate::dashboards
