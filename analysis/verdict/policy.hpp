#pragma once
#include <optional>

#include "core/report/groups.hpp"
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

// The reason of the last [[accept]] that covers the finding, or else the finding's own.
[[nodiscard]] std::string acceptance_of(const core::Report& report, const core::Finding& finding);
// Sets the finding's `blocking` and `accepted`, whatever its reach. The finding must have its id.
void apply(const core::Report& report, core::Finding& finding);
// Whether a finding may block although it reaches none of the user's workloads.
[[nodiscard]] bool blocks_elsewhere(const core::Report& report);

// Those of the report's open layers that could block under its policy.
[[nodiscard]] Strings open_layers(const core::Report& report);

// The [[accept]] for a whole cause of a review. It covers a loss of the measured size, with room
// for noise, so that a much larger one blocks again.
[[nodiscard]] core::Acceptance acceptance_for(const core::Group& group, const std::string& reason);

// A phrase for each of the policy's entries that matches nothing in the report.
[[nodiscard]] Strings unused_entries(const core::Report& report);

}  // namespace upgate::analysis::policy
