#pragma once
#include <vector>

#include "core/report/report.hpp"

namespace upgate::analysis {

// What a reviewer must know of the report's installs, workloads and cases: blocking ones first,
// then the worst. Those of a suite that have one cause are one finding.
[[nodiscard]] std::vector<core::Finding> find_changes(const core::Report& report);

// `subject` is the id of a case or a workload.
[[nodiscard]] std::string finding_id(core::Kind kind, const std::string& subject);

}  // namespace upgate::analysis
