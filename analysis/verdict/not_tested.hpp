#pragma once
#include <vector>

#include "core/report/report.hpp"

namespace upgate::analysis {

// What the report's results leave unknown, in a comparison where both versions loaded.
[[nodiscard]] std::vector<core::NotTested> find_gaps(const core::Report& report);

// Those of its cases that did not run, and come out right, on both sides.
[[nodiscard]] std::size_t missing_cases(const core::Report& report,
                                        const core::WorkloadResult& workload);

// Whether enough of it runs for it to be timed as a whole: all of a model, `least_share` of a file,
// and a command that is to be timed.
[[nodiscard]] bool can_be_timed(const core::Report& report, const core::WorkloadResult& workload);

// Why the workload's whole pass could not be timed although its cases ran; else empty.
[[nodiscard]] std::string pass_failure(const core::WorkloadResult& workload);

}  // namespace upgate::analysis
