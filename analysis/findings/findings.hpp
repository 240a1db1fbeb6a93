#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/implementation.hpp"
#include "core/report/report.hpp"

// Detects each kind of finding, and collects all findings of a report. A detector leaves the
// finding's case or workload to its caller.
namespace upgate::analysis {

using cases::is_reference;
using cases::primitive_of;
using core::Change;
using core::Finding;
using core::Kind;
using core::Origin;
using core::Status;
using core::Verdict;
using core::Which;

// The findings on the report's installs, workloads and cases. Blocking findings come first, and
// then the worst. A suite's cases that share a cause become one finding.
[[nodiscard]] std::vector<Finding> find_changes(const core::Report& report);

// The networks that have each layer of `models`, by the layer's id.
[[nodiscard]] std::map<std::string, Strings> networks_by_case(const core::Report& report);

// `subject` is the id of a case or a workload.
[[nodiscard]] std::string finding_id(Kind kind, const std::string& subject);

// The only side that has a reference implementation. Empty unless both sides ran the case.
[[nodiscard]] std::optional<Which> side_on_reference(const core::Result& result);

// A key that is equal for cases of one primitive with the same change of implementation.
[[nodiscard]] std::string fallback_cause(const core::Result& result);

// For each fallback cause, marks the longest of its untimed cases to be timed as a probe.
void choose_probes(core::Report& report);

// A new or a fixed fallback. Empty unless the reference side was measured to be slower.
[[nodiscard]] std::optional<Finding> fallback_of(const core::Result& result);

// The same by the implementations' names, for a case that both sides have only created.
[[nodiscard]] std::optional<Finding> untimed_fallback_of(const core::Result& result);

// What a report for a pretended CPU adds to a report for the machine's own. It need not be judged.
[[nodiscard]] core::OtherCpu summary_for_other_cpu(const core::Report& report);

// A creation or a first run that loses less time is not reported, whatever its ratio.
inline constexpr util::Nanoseconds least_startup_loss = std::chrono::milliseconds(1);

// Findings on memory, creation time and the first run.
[[nodiscard]] std::vector<Finding> find_costs(const core::Result& result,
                                              const core::Thresholds& thresholds);
[[nodiscard]] std::optional<Finding> find_slower_creation(const core::Result& result);
[[nodiscard]] std::optional<Finding> find_larger_scratchpad(const core::Result& result,
                                                            const core::Thresholds& thresholds);
[[nodiscard]] std::optional<Finding> find_more_instructions(const core::Result& result,
                                                            const core::Thresholds& thresholds);
[[nodiscard]] std::optional<Finding> find_size(const core::Sides<core::InstallFacts>& installs,
                                               const core::Thresholds& thresholds);

// The candidate's values are within their bounds, but many times further off than the baseline's.
[[nodiscard]] std::optional<Finding> find_lost_accuracy(const core::Result& result);
// The baseline's cache had the primitive when it was created again, and the candidate's did not.
[[nodiscard]] std::optional<Finding> find_cache_miss(const core::Result& result);

// A framework that sizes a buffer by itself breaks when the library wants another size.
[[nodiscard]] std::optional<Finding> find_resized_buffer(const core::Sides<core::Side>& sides);

// Like failure_of(), for a command. An exit with an error counts as a wrong result.
[[nodiscard]] std::optional<Finding> command_failure(const core::WorkloadResult& workload);

// Compares a command's two traces. Each version prints layouts and attributes differently, so calls
// are matched by primitive, direction and shape. The largest change in time comes first.
[[nodiscard]] std::vector<core::TracedProblem> traced_problems(
    const core::Sides<core::Workload>& traces);

// Each side's median; empty if the observations have no metric.
[[nodiscard]] std::optional<core::Sides<double>> median_metric(
    const std::vector<core::Observation>& observations);

[[nodiscard]] core::ApiChanges api_changes(const core::Sides<core::protocol::Api>& apis);

// One finding for all the changes; empty if there are none.
[[nodiscard]] std::optional<Finding> find_api_change(const core::ApiChanges& api);

// The crash, hang, wrong result or refusal, with its origin, summary, cause and symptom. Empty if
// both sides ran correctly, or neither side ran. `subject` is the id of a case or a workload.
[[nodiscard]] std::optional<Finding> failure_of(const std::string& subject,
                                                const core::Sides<core::Side>& sides);

// A key that is equal for failures with the same primitive, implementation, symptom and place.
// Finding ids are digests of it, so it must stay the same between releases.
[[nodiscard]] std::string cause_of(const std::string& subject, const core::Failure& failure,
                                   const std::string& implementation);

// How much the sides' failure matters to a reviewer: higher is more, and 0 means no failure.
[[nodiscard]] int gravity_of(const core::Sides<core::Side>& sides);

// The case ran correctly, or its primitive was created and is too large to run on this machine.
[[nodiscard]] bool is_supported(const core::Side& side);

// The case crashed, hung or was wrong on both sides, and the upgrade is not to blame.
[[nodiscard]] bool is_broken_on_both(const core::Result& result);

// A case of the suite needs an optional API that the candidate was built without. That says nothing
// about the version, so it is not tested, and is no lost case.
[[nodiscard]] bool is_left_out_of_build(const core::CaseResult& result);

}  // namespace upgate::analysis
