#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/report/report.hpp"

// The report's policy, as it applies to its workloads, cases and findings. Each slowdown is a ratio
// of candidate time to baseline time.
namespace upgate::analysis::policy {

inline constexpr double case_threshold = core::Thresholds{}.of_case;
inline constexpr double workload_threshold = core::Thresholds{}.workload;
// By default, a slower case blocks past this even if nobody named it.
inline constexpr double blocking_slowdown = 1 + core::Policy::usual_blocking_share;
// By default, there is no pass while a workload or a named case may still be past this.
inline constexpr double excluded_slowdown = 1.1;

[[nodiscard]] double threshold_of(const core::Report& report, const core::WorkloadResult& workload);
[[nodiscard]] double threshold_of(const core::Report& report, const core::CaseResult& result);

// The slowdown that must be ruled out for a pass; empty if the policy lets any through.
[[nodiscard]] std::optional<double> slowdown_to_exclude(const core::Report& report,
                                                        const core::WorkloadResult& workload);
// The same for a named case.
[[nodiscard]] std::optional<double> slowdown_to_exclude(const core::Report& report,
                                                        const core::CaseResult& result);

// Says whether a finding that has its id blocks, or is accepted.
void apply(const core::Report& report, core::Finding& finding);

// A phrase for each of the policy's entries that matches nothing in the report.
[[nodiscard]] std::vector<std::string> unused_entries(const core::Report& report);

}  // namespace upgate::analysis::policy
