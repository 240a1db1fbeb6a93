// Judges a stored report under another policy, with no new measurement.
#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/schedule.hpp"
#include "analysis/timing/screen.hpp"
#include "analysis/verdict/verdict.hpp"

namespace upgate::analysis {
namespace {

// The estimate and its interval do not depend on the policy.
void take_class(const core::Speed& from, core::Speed& speed) {
  if (!speed.change || !from.change) return;
  speed.change = from.change;
  speed.threshold = from.threshold;
}

void replay_timing_pass(core::Report& report) {
  std::vector<core::Result*> results;
  for_each_subject(
      report, [&](std::size_t index) { results.push_back(&report.workloads[index]); },
      [&](std::size_t index) { results.push_back(&report.cases[index]); });
  Schedule schedule(subjects_of(report), report.policy.thresholds, Schedule::Until::stopped);
  for (std::size_t subject = 0; auto* result : results) {
    for (const auto& observation : result->observations)
      schedule.record(subject, observation, std::nullopt);
    core::Result replayed{.observations = result->observations};
    schedule.conclude(subject++, replayed);
    for (const auto speed :
         {&core::Result::speed, &core::Result::creation, &core::Result::first_run})
      take_class(replayed.*speed, result->*speed);
  }
}

// The stage of the search is not stored, so a slowdown can only lose its confirmation.
void replay_screen(const core::Policy& policy, core::CaseResult& result) {
  if (result.depth != core::Depth::screened || result.observations.empty()) return;
  Confirmation confirmation(policy, 1);
  for (const auto& observation : result.observations) confirmation.add(observation);
  core::Result replayed;
  confirmation.conclude(replayed);
  for (const auto speed : {&core::Result::speed, &core::Result::creation}) {
    if ((result.*speed).change == Change::slower) take_class(replayed.*speed, result.*speed);
  }
}

// The results of other CPUs are not stored, so their findings stay as they are. One that stands for
// several cases is accepted only if all of them are.
void keep_findings_of_other_cpus(core::Report& report) {
  if (report.other_cpus.empty()) return;
  for (auto& cpu : report.other_cpus) cpu.findings.clear();
  for (auto finding : report.findings) {
    if (finding.targets.empty()) continue;
    finding.accepted.clear();
    auto part = finding;
    for (const auto& id : finding.cases) {
      part.case_id = id;
      part.accepted.clear();
      policy::apply(report, part);
      if (part.accepted.empty()) break;
    }
    finding.accepted = part.accepted;
    finding.blocking = part.blocking;
    report.other_cpus.front().findings.push_back(std::move(finding));
  }
}

void add_acceptances(core::Report& report) {
  for (auto& finding : report.findings) {
    finding.accepted = policy::acceptance_of(report, finding);
    finding.blocking = finding.blocking && finding.accepted.empty();
  }
  report.unused_policy.clear();
  judge_again(report);
}

}  // namespace

void judge_under(const core::Policy& policy, core::Report& report) {
  report.policy = policy;
  if (std::ranges::any_of(report.workloads, &core::WorkloadResult::is_hidden))
    return add_acceptances(report);
  if (report.timing) replay_timing_pass(report);
  for (auto& result : report.cases) replay_screen(policy, result);
  keep_findings_of_other_cpus(report);
  judge(report);
}

}  // namespace upgate::analysis
