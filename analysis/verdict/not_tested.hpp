#pragma once
#include <vector>

#include "core/report/report.hpp"

// Lists what a comparison left unknown.
namespace upgate::analysis {

// The entries for the report's `not_tested`. Both versions must have loaded.
[[nodiscard]] std::vector<core::NotTested> find_not_tested(const core::Report& report);

// Such as "only created on the baseline", for a side whose status is not_run.
[[nodiscard]] std::string not_run_text(const core::Result& result, core::Which which);

// How many of the workload's cases did not run correctly on both sides.
[[nodiscard]] std::size_t missing_cases(const core::Report& report,
                                        const core::WorkloadResult& workload);

// Whether enough of the workload ran to time it as a whole: all of a model, `least_share` of a
// file, or a command that asks for timing.
[[nodiscard]] bool can_be_timed(const core::Report& report, const core::WorkloadResult& workload);

// Why the workload's whole pass could not be timed although its cases ran. Empty if it did not
// fail.
[[nodiscard]] std::string pass_failure(const core::WorkloadResult& workload);

}  // namespace upgate::analysis
