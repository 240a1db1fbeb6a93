#include "analysis/verdict/nightly_changes.hpp"

#include <fmt/core.h>

#include <utility>

#include "util/text.hpp"

namespace upgate::analysis {
namespace {

bool is_gone(const std::string& id, const NotifiedState::Blocker& blocker,
             const core::Report& report) {
  if (util::has(report.findings, id, &core::Finding::id)) return false;
  if (blocker.subject.empty()) return true;
  const auto is_open = [&](const core::Result& result) {
    return !report.was_tried(result.sides.candidate) ||
           (blocker.kind == name_of(core::Kind::slower) && result.speed.not_slower() != true);
  };
  const auto* workload = util::find(report.workloads, blocker.subject, &core::WorkloadResult::name);
  if (const auto* result = util::find(report.cases, blocker.subject, &core::Result::id))
    return !is_open(*result);
  if (!report.checking) return false;
  // The subject is a workload. A finding on a private case also names only its workload.
  return workload == nullptr || blocker.kind != name_of(core::Kind::slower) || !is_open(*workload);
}

}  // namespace

Strings nightly_changes(const core::Outcome& outcome, NotifiedState& notified) {
  const auto& report = outcome.report;
  const bool is_blind =
      !report || (report->verdict == core::Verdict::undecided && !report->checking);
  Strings changes;
  if (std::exchange(notified.is_blind, is_blind) != is_blind) {
    changes.push_back(is_blind ? "not compared: " + (report ? report->reason : outcome.obstacle)
                               : "compared again");
  }
  if (!report || is_blind) return changes;
  const auto add = [&](const char* word, const NotifiedState::Blocker& blocker) {
    changes.push_back(util::trim(fmt::format("{}: {} {}", word, blocker.kind, blocker.subject)));
  };
  for (const auto& finding : report->findings) {
    const auto* workload =
        util::find(report->workloads, finding.workload, &core::WorkloadResult::name);
    const NotifiedState::Blocker blocker{name_of(finding.kind), finding.subject(),
                                         workload != nullptr && workload->facts.is_generated};
    if (finding.blocking && notified.blockers.emplace(finding.id, blocker).second)
      add("new", blocker);
  }
  std::erase_if(notified.blockers, [&](const auto& entry) {
    const bool has_left = is_gone(entry.first, entry.second, *report);
    if (has_left) add("gone", entry.second);
    return has_left;
  });
  return changes;
}

}  // namespace upgate::analysis
