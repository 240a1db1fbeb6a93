#pragma once
#include <optional>

#include "core/report/report.hpp"
#include "util/aliases.hpp"

// Applies a report's policy to its workloads, cases and findings. A slowdown is candidate time /
// baseline time.
namespace upgate::analysis::policy {

inline constexpr double case_threshold = core::Thresholds{}.of_case;
inline constexpr double workload_threshold = core::Thresholds{}.workload;
// By default, a case blocks past this slowdown even if nobody named it.
inline constexpr double blocking_slowdown = 1 + core::Policy::usual_blocking_share;
// By default, there is no pass while a workload or a named case may still exceed its slowdown here.
inline constexpr double excluded_of_workload = 1.05, excluded_of_case = 1.1;

[[nodiscard]] double threshold_of(const core::Report& report, const core::WorkloadResult& workload);
[[nodiscard]] double threshold_of(const core::Report& report, const core::CaseResult& result);

// The slowdown that must be ruled out for a pass; empty if the policy lets any through.
[[nodiscard]] std::optional<double> slowdown_to_exclude(const core::Report& report,
                                                        const core::WorkloadResult& workload);
// The same for a named case.
[[nodiscard]] std::optional<double> slowdown_to_exclude(const core::Report& report,
                                                        const core::CaseResult& result);

// Sets the finding's `blocking` and `accepted`. The finding must have its id.
void apply(const core::Report& report, core::Finding& finding);

// A phrase for each of the policy's entries that matches nothing in the report.
[[nodiscard]] Strings unused_entries(const core::Report& report);

}  // namespace upgate::analysis::policy
