#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"
#include "util/aliases.hpp"

// Judges reports and sweeps, and says what they leave unknown.
namespace upgate::analysis {

// Completes a measured report: its findings, what was not tested, and the verdict with its reason.
// If nothing could be run, the caller gives the reason in `not_tested`, which is then kept.
void judge(core::Report& report);

// Recomputes only the verdict and its reason, after findings were accepted. The report fails if a
// finding blocks, and otherwise is undecided if it has a doubt. Works on a stored overview too.
void judge_again(core::Report& report);

// Judges a stored report anew, from its measurements and under another policy. Causes keep their
// numbers. A report without its private workloads' cases can only gain acceptances.
void judge_under(const core::Policy& policy, core::Report& report);

// Gives a sweep the worst verdict of its reports.
void judge(core::Sweep& sweep);

// The evidence that a pass still needs. Each workload and each named case needs its own.
[[nodiscard]] std::vector<core::Doubt> find_doubts(const core::Report& report);

// Facts without which the headline would mislead. No caveat holds a private shape.
[[nodiscard]] Strings find_caveats(const core::Report& report);

struct FailureCounts {
  std::size_t broken = 0;   // causes of crashes, wrong results, hangs and broken builds
  std::size_t refused = 0;  // cases that one side does not support
};
[[nodiscard]] FailureCounts count_failures(const core::Report& report, core::Origin origin);

// The sentence for the report's `reason`, from its verdict, findings, doubts and caveats.
[[nodiscard]] std::string verdict_reason(const core::Report& report);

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
