#pragma once
#include <string>

#include "core/report/report.hpp"

// The sections of a terminal report. A section with nothing to say is empty. The caller removes
// control characters.
namespace upgate::dashboards {

// One entry for each cause. New findings, and those on named cases, are given in full. What the
// candidate fixes or shares with the baseline is given in short. Gains in speed are left out.
[[nodiscard]] std::string findings_section(const core::Report& report);
// A line for each workload file, and the kernels that changed under each command.
[[nodiscard]] std::string own_workloads_section(const core::Report& report);
// Creation, first run and memory of the workloads and named cases, and the library's size.
[[nodiscard]] std::string costs_section(const core::Report& report);
// For each inconclusive speed: the smallest change that could have been seen, and the budget that
// would settle it.
[[nodiscard]] std::string inconclusive_section(const core::Report& report);
[[nodiscard]] std::string not_tested_section(const std::vector<core::NotTested>& entries);

}  // namespace upgate::dashboards
