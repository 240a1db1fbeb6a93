#pragma once
#include <vector>

#include "core/report/report.hpp"

// Tells which of the user's workloads a finding reaches. It reaches a workload if:
//
//   - it, or another finding with its cause, was seen there;
//   - a case of the workload meets its trigger, unless that case was timed and is not slower; or
//   - it is a crash, a hang or a wrong result in a kernel that the workload runs, and nothing tells
//     the workload's cases apart: it has no trigger, or the workload is a command.
namespace upgate::core {

// Whether the report has a workload that is no suite, or a named case.
[[nodiscard]] bool has_own_workloads(const Report& report);

// Sets the `reach` of these findings on the report. One from another CPU keeps its own.
void find_reach(const Report& report, std::vector<Finding>& findings);

// Sets each workload's `is_affected` from the report's findings.
void mark_affected_workloads(Report& report);

}  // namespace upgate::core
