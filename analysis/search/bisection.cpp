#include "analysis/search/bisection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "util/text.hpp"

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
      fmt::format("{}, {} for the worse", util::counted(found.changes.size(), "change"), worse);
  if (!culprits.empty()) text += "; " + util::counted(culprits.size(), "commit") + " named";
  return ranges == 0 ? text : text + fmt::format("; {} placed only in a range", ranges);
}

std::string in_step(const core::Sides<std::string>& names, const std::string& text) {
  return fmt::format("from {} to {}, {}", core::Tried{names.baseline}.text(),
                     core::Tried{names.candidate}.text(), text);
}

bool is_refused_by_both(const core::Result& result) {
  return result.sides.baseline.status == core::Status::unsupported &&
         result.sides.candidate.status == core::Status::unsupported;
}

// Whether a doubt about the subject is expected in this step. If both sides refuse the case, or a
// failure appears or disappears, there is no speed to compare.
bool is_explained(const core::Report& report, const std::string& subject) {
  const auto* result = util::find(report.cases, subject, &core::CaseResult::id);
  if (result != nullptr && is_refused_by_both(*result)) return true;
  return std::ranges::any_of(report.findings, [&](const core::Finding& finding) {
    return finding.is_failure() && can_be_traced(finding) &&
           (finding.workload == subject || finding.case_id == subject);
  });
}

}  // namespace

void ListedSteps::add_doubts(const core::Report& report, const core::Sides<std::string>& names) {
  for (const auto& [reason, subjects, caveat] : report.doubts) {
    if (subjects.empty() ||
        !std::ranges::all_of(subjects, std::bind_front(is_explained, std::cref(report))))
      doubts_.push_back({in_step(names, reason), subjects, caveat});
  }
}

std::vector<Suspect> ListedSteps::add_step(const core::Report& report,
                                           const core::Sides<std::string>& names) {
  facts_.cpu = report.cpu;
  facts_.isa = report.isa;
  facts_.threads = report.threads;
  ++steps_;
  const auto note = [&](const std::string& what, const std::string& reason) {
    facts_.notes.push_back({what, in_step(names, reason)});
  };
  const auto note_speed = [&](const std::string& what, const core::Speed& speed) {
    if (speed.change && !speed.is_settled())
      note(what, "its speed is not settled: " + speedup_text(speed));
  };
  for (const auto& workload : report.workloads) note_speed(workload.name, workload.speed);
  for (const auto& result : report.named_cases()) {
    note_speed(result.id, result.speed);
    const auto& [before, after] = result.sides;
    if (before.status != core::Status::ok && before.status == after.status && !before.created)
      note(result.id, "it did not run on either");
    lasting_[result.id] += is_broken(before.status) && is_broken(after.status) ? 1 : 0;
    refused_[result.id] += is_refused_by_both(result) ? 1 : 0;
  }
  for (const auto& caveat : report.caveats) ++caveats_[caveat];
  add_doubts(report, names);
  for (const auto& finding : report.findings) {
    if (finding.origin == core::Origin::flaky && !finding.case_id.empty() &&
        report.find_case(finding.case_id).named)
      note(finding.case_id, "it is flaky: " + finding.summary);
    if (!finding.targets.empty())
      note(name_of(finding.kind) + (" in " + finding.workload),
           "another CPU shows it; follow it with --target " + finding.targets.front());
    if (!finding.is_worse()) continue;
    worse_.emplace(finding.kind, finding.subject());
    for (const auto& id : finding.cases) worse_.emplace(finding.kind, id);
  }
  if (!report.checking && !report.not_tested.empty())
    note(report.not_tested.front().what, report.not_tested.front().reason);
  return suspects_in(report);
}

std::vector<Suspect> ListedSteps::add_whole(const core::Report& whole,
                                            const core::Sides<std::string>& names) {
  // Only this comparison can show a loss that is too gradual for any step.
  if (whole.timing) add_doubts(whole, names);
  auto suspects = suspects_in(whole);
  std::erase_if(suspects, [&](const Suspect& suspect) {
    const auto& finding = suspect.finding;
    return !finding.is_worse() || worse_.contains({finding.kind, finding.subject()});
  });
  return suspects;
}

std::optional<core::Doubt> ListedSteps::main_doubt() const {
  if (steps_ == 0) return core::Doubt{"fewer than two versions are usable"};
  if (has_lost_end) return core::Doubt{"the first or the last version is unusable"};
  for (const auto& [id, steps] : refused_) {
    if (steps == steps_)
      return core::Doubt{id + " could not be tested (unsupported in every version)"};
  }
  return doubts_.empty() ? std::nullopt : std::optional(doubts_[0]);
}

void ListedSteps::conclude(core::Bisection& found) const {
  found.cpu = facts_.cpu;
  found.isa = facts_.isa;
  found.threads = facts_.threads;
  for (const auto& [id, steps] : lasting_) {
    if (steps == steps_) found.notes.push_back({id, "it fails in every version"});
  }
  util::append(found.notes, facts_.notes);
  // A failure stays beside its fix, in the order of the versions.
  std::ranges::stable_sort(found.changes, {}, [](const core::Transition& change) {
    return std::pair{change.finding.kind, change.finding.subject()};
  });
  const auto doubt = main_doubt();
  for (const auto& each : doubts_) {
    if (each != doubt) found.notes.push_back({"a change may be hidden", each.reason});
  }
  found.reason = util::join_filled(
      {doubt && found.changes.empty() ? "" : summary_of(found), doubt ? doubt->reason : ""}, "; ");
  if (doubts_.size() > 1 && doubts_[0] == doubt)
    found.reason +=
        fmt::format("; and {} in the notes", util::counted(doubts_.size() - 1, "more doubt"));
  for (const auto& [caveat, steps] : caveats_) {
    if (steps < steps_) {
      found.notes.push_back({fmt::format("in {} of the {} steps", steps, steps_), caveat});
    } else if (!doubt || doubt->caveat != caveat) {
      found.reason += "; " + caveat;
    }
  }
  const bool are_placed =
      std::ranges::all_of(found.changes, [](auto& change) { return change.limit.empty(); });
  found.verdict = are_placed && !doubt ? core::Verdict::pass : core::Verdict::undecided;
}

}  // namespace upgate::analysis
