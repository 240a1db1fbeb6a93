#pragma once
#include <optional>
#include <vector>

#include "core/report/report.hpp"

// Interprets the runs of a team's own command.
namespace upgate::analysis {

// Like failure_of(), for a command. An exit with an error counts as a wrong result.
[[nodiscard]] std::optional<core::Finding> command_failure(const core::WorkloadResult& workload);

// Compares the two sides' traces. Each version prints layouts and attributes differently, so calls
// are matched by primitive, direction and shape.
[[nodiscard]] std::vector<core::KernelChange> kernel_changes(
    const core::Sides<core::Workload>& traces);

// Each side's median; empty if the observations have no metric.
[[nodiscard]] std::optional<core::Sides<double>> median_metric(
    const std::vector<core::Observation>& observations);

}  // namespace upgate::analysis
