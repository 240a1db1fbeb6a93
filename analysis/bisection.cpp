#include "analysis/bisection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace upgate::analysis {
namespace {

std::string summary_of(const core::Bisection& found) {
  std::set<std::string> culprits;
  std::size_t ranges = 0;
  std::size_t worse = 0;
  for (const auto& change : found.changes) {
    if (const auto* culprit = change.culprit()) culprits.insert(culprit->id);
    ranges += change.limit.empty() ? 0 : 1;
    worse += change.finding.is_worse() ? 1 : 0;
  }
  if (found.changes.empty()) return "no change was found";
  auto text =
      fmt::format("{}, {} for the worse", core::counted(found.changes.size(), "change"), worse);
  if (!culprits.empty()) text += "; " + core::counted(culprits.size(), "commit") + " named";
  return ranges == 0 ? text : text + fmt::format("; {} placed only in a range", ranges);
}

}  // namespace

std::vector<Suspect> ListedSteps::add_step(const core::Report& report,
                                           const core::Sides<std::string>& names) {
  facts_.cpu = report.cpu;
  facts_.isa = report.isa;
  facts_.threads = report.threads;
  ++steps_;
  const auto note = [&](const std::string& what, const std::string& reason) {
    facts_.notes.push_back(
        {what, fmt::format("from {} to {}, {}", core::Tried{names.baseline}.text(),
                           core::Tried{names.candidate}.text(), reason)});
  };
  const auto note_speed = [&](const std::string& what, const core::Speed& speed) {
    if (speed.change == core::Change::inconclusive)
      note(what, "its speed is not settled: " + speedup_text(speed));
  };
  for (const auto& workload : report.workloads) {
    note_speed(workload.name, workload.speed);
    is_vague_ = is_vague_ || (report.verdict == core::Verdict::undecided &&
                              workload.speed.change == core::Change::inconclusive);
  }
  for (const auto& result : report.cases) {
    if (!result.named) continue;
    note_speed(result.id, result.speed);
    const auto& [before, after] = result.sides;
    if (before.status != core::Status::ok && before.status == after.status && !before.created)
      note(result.id, "it did not run on either");
    lasting_[result.id] += is_broken(before.status) && is_broken(after.status) ? 1 : 0;
  }
  for (const auto& finding : report.findings) {
    if (finding.origin == core::Origin::flaky && !finding.case_id.empty() &&
        report.find_case(finding.case_id).named)
      note(finding.case_id, "it is flaky: " + finding.summary);
    if (!finding.is_worse()) continue;
    worse_.emplace(finding.kind, finding.subject());
    for (const auto& id : finding.cases) worse_.emplace(finding.kind, id);
  }
  if (!report.checking && !report.not_tested.empty())
    note(report.not_tested.front().what, report.not_tested.front().reason);
  auto suspects = suspects_in(report);
  has_run_ = has_run_ || report.verdict != core::Verdict::undecided || !suspects.empty();
  return suspects;
}

std::vector<Suspect> ListedSteps::unexplained_in(const core::Report& whole) const {
  auto suspects = suspects_in(whole);
  std::erase_if(suspects, [&](const Suspect& suspect) {
    const auto& finding = suspect.finding;
    return !finding.is_worse() || worse_.contains({finding.kind, finding.subject()});
  });
  return suspects;
}

void ListedSteps::conclude(core::Bisection& found) const {
  found.cpu = facts_.cpu;
  found.isa = facts_.isa;
  found.threads = facts_.threads;
  for (const auto& [id, steps] : lasting_) {
    if (steps == steps_) found.notes.push_back({id, "it fails in every version"});
  }
  found.notes.insert(found.notes.end(), facts_.notes.begin(), facts_.notes.end());
  // A failure stays beside its fix, in the order of the versions.
  std::ranges::stable_sort(found.changes, {}, [](const core::Transition& change) {
    return std::pair{change.finding.kind, change.finding.subject()};
  });
  found.reason = summary_of(found);
  const auto* doubt = steps_ == 0    ? "fewer than two versions are usable"
                      : has_lost_end ? "the first or the last version is unusable"
                      : is_vague_    ? "a workload's speed is open; raise the budget"
                      : !has_run_    ? "nothing that was asked for could be compared"
                                     : "";
  if (*doubt != '\0') found.reason = found.changes.empty() ? doubt : found.reason + "; " + doubt;
  const bool are_placed =
      std::ranges::all_of(found.changes, [](auto& change) { return change.limit.empty(); });
  found.verdict = are_placed && *doubt == '\0' ? core::Verdict::pass : core::Verdict::undecided;
}

}  // namespace upgate::analysis
