#pragma once
#include <string>

#include "dashboards/wording/outline.hpp"

// The parts of a report in a terminal. One with nothing to say is empty, and any other ends in a
// newline. The caller removes control characters.
namespace upgate::dashboards {

// The speed of the workloads and named cases: of one report, or of several side by side. Past
// `most_rows`, the best are left out.
[[nodiscard]] std::string speeds_section(const core::Review& review, std::size_t most_rows);

// A cause's summary, reach and reproducers, to stand under its `line`, which may have the summary.
[[nodiscard]] std::string finding_details(const Group& group, const std::string& line);

// The cases that explain a workload's change of speed.
[[nodiscard]] std::string layers_section(const core::Report& report,
                                         const core::WorkloadResult& workload);

// What matters most comes first.
[[nodiscard]] Strings main_details(const core::Report& report);
[[nodiscard]] Strings other_details(const core::Report& report);

// A line for each workload file, and the kernels that changed under each command.
[[nodiscard]] std::string own_workloads_section(const core::Report& report);

}  // namespace upgate::dashboards
