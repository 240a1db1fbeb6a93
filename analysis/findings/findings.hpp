#pragma once
#include <vector>

#include "core/report/report.hpp"

// Collects all findings of a report.
namespace upgate::analysis {

// The findings on the report's installs, workloads and cases. Blocking findings come first, and
// then the worst. A suite's cases that share a cause become one finding.
[[nodiscard]] std::vector<core::Finding> find_changes(const core::Report& report);

// `subject` is the id of a case or a workload.
[[nodiscard]] std::string finding_id(core::Kind kind, const std::string& subject);

}  // namespace upgate::analysis
