#pragma once
#include <optional>
#include <vector>

#include "core/report/report.hpp"

// What the runs of a team's own command show.
namespace upgate::analysis {

// Like failure_of. One that exits with an error has a wrong result.
[[nodiscard]] std::optional<core::Finding> command_failure(const core::WorkloadResult& workload);

// From the two sides' traces. Layouts and attributes are printed differently by each version, so
// calls are matched by primitive, direction and shape.
[[nodiscard]] std::vector<core::KernelChange> kernel_changes(
    const core::Sides<core::Workload>& traces);

// Each side's median; empty if the observations have no metric.
[[nodiscard]] std::optional<core::Sides<double>> median_metric(
    const std::vector<core::Observation>& observations);

}  // namespace upgate::analysis
