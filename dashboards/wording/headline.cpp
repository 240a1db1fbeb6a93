#include "dashboards/wording/headline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "util/text.hpp"

namespace upgate::dashboards {
using core::Change;
using core::Kind;
using core::Verdict;
namespace {

using Outcomes = std::span<const core::Outcome>;
using Clauses = std::vector<std::string>;

using Changes = std::multiset<Change>;

std::string unchanged(const char* subject, const Changes& changes) {
  return fmt::format("speed of {} {}", subject,
                     changes.contains(Change::inconclusive) ? "inconclusive" : "unchanged");
}

// The best gain and the worst loss. The loss is never left out for the gain.
Clauses speed_clauses(Outcomes outcomes, bool with_names) {
  std::multimap<double, std::string> gains;
  std::multimap<double, std::string> losses;
  Changes of_workloads;
  Changes of_cases;
  for (const auto& outcome : outcomes) {
    if (!outcome.report) continue;
    const auto& report = *outcome.report;
    for (const auto& result : report.cases) {
      if (result.named && result.speed.change) of_cases.insert(*result.speed.change);
    }
    for (const auto& workload : report.workloads) {
      const auto& speed = workload.speed;
      if (speed.change) of_workloads.insert(*speed.change);
      if (!speed.has_changed()) continue;
      (speed.change == Change::faster ? gains : losses)
          .emplace(speed.speedup.value_or(1),
                   fmt::format("{} {}{}", workload_title(workload.name), change_text(speed),
                               with_names ? " on " + outcome.name : ""));
    }
  }
  Clauses clauses;
  if (!losses.empty()) clauses.push_back(losses.begin()->second);
  if (!gains.empty()) clauses.push_back(gains.rbegin()->second);
  if (const auto faster = of_cases.count(Change::faster); clauses.empty() && faster > 0)
    return {util::counted(faster, "named case") + " faster"};
  if (!clauses.empty()) return clauses;
  if (!of_workloads.empty()) return {unchanged("workloads", of_workloads)};
  if (of_cases.contains(Change::slower)) return {};
  return {of_cases.empty() ? "speed not measured" : unchanged("named cases", of_cases)};
}

// What several targets share counts once.
Clauses finding_clauses(Outcomes outcomes) {
  static const std::map<Kind, std::pair<const char*, const char*>> nouns{
      {Kind::build, {"broken build", "broken builds"}},
      {Kind::crash, {"new crash", "new crashes"}},
      {Kind::wrong_result, {"new wrong result", "new wrong results"}},
      {Kind::timeout, {"new hang", "new hangs"}},
      {Kind::unsupported, {"lost case", "lost cases"}},
      {Kind::slower, {"slower case", "slower cases"}},
      {Kind::fallback, {"new fallback", "new fallbacks"}},
      {Kind::memory, {"rise in memory", "rises in memory"}},
      {Kind::creation_time, {"slower creation", "slower creations"}},
      {Kind::first_run, {"slower first run", "slower first runs"}},
      {Kind::size, {"change in size", "changes in size"}},
      {Kind::api, {"change of the API", "changes of the API"}},
      {Kind::faster, {"faster case", "faster cases"}}};
  std::map<Kind, std::set<std::string>> found;
  std::set<std::string> accepted;
  std::set<std::string> fixed;
  for (const auto& outcome : outcomes) {
    if (!outcome.report) continue;
    for (const auto& finding : outcome.report->findings) {
      const auto& cause = finding.cause_or_id();
      if (finding.origin == core::Origin::fixed && finding.kind < Kind::unsupported)
        fixed.insert(cause);
      if (!finding.accepted.empty()) {
        accepted.insert(cause);
      } else if (finding.kind == Kind::slower && finding.case_id.empty()) {
        continue;
      } else if (finding.blocking || (finding.is_worse() && finding.is_failure())) {
        auto& same = found[finding.kind];
        if (finding.kind == Kind::unsupported)
          same.insert(finding.cases.begin(), finding.cases.end());
        if (finding.kind != Kind::unsupported || finding.cases.empty()) same.insert(cause);
      }
    }
  }
  Clauses clauses;
  for (const auto& [kind, same] : found) {
    const auto [one, many] = nouns.at(kind);
    clauses.push_back(fmt::format("{} {}", same.size(), same.size() == 1 ? one : many));
  }
  if (!accepted.empty()) clauses.push_back(util::counted(accepted.size(), "accepted finding"));
  if (!fixed.empty()) clauses.push_back(util::counted(fixed.size(), "failure") + " fixed");
  return clauses;
}

// One that holds for only some jobs names them.
Clauses caveat_clauses(Outcomes outcomes) {
  std::map<std::string, Clauses> jobs;
  for (const auto& outcome : outcomes) {
    if (!outcome.report) continue;
    for (const auto& caveat : outcome.report->caveats) jobs[caveat].push_back(outcome.name);
  }
  Clauses clauses;
  for (const auto& [caveat, names] : jobs) {
    clauses.push_back(names.size() == outcomes.size()
                          ? caveat
                          : fmt::format("{} ({})", caveat, util::join(names, ", ")));
  }
  return clauses;
}

Clauses result_clauses(Outcomes outcomes, bool with_names) {
  const auto has_run = [](const core::Outcome& outcome) {
    return outcome.report && outcome.report->verdict != Verdict::undecided;
  };
  auto clauses = finding_clauses(outcomes);
  if (std::ranges::none_of(outcomes, [](auto& each) { return each.report.has_value(); })) return {};
  if (clauses.empty() && std::ranges::all_of(outcomes, has_run)) {
    const bool only_built = std::ranges::all_of(
        outcomes, [](auto& each) { return each.report && each.report->build_only; });
    clauses = {only_built ? "it builds" : "no new crash or wrong result"};
  }
  const auto speeds = speed_clauses(outcomes, with_names);
  const bool is_news = speeds.size() == 1 && util::contains(speeds[0], "×");
  clauses.insert(is_news || speeds.size() > 1 ? clauses.begin() : clauses.end(), speeds.begin(),
                 speeds.end());
  std::ranges::move(caveat_clauses(outcomes), std::back_inserter(clauses));
  return clauses;
}

std::string sentence_of(const Clauses& clauses) {
  auto text = util::join(clauses, "; ");
  // Only upgate's own words get a capital.
  for (const auto* own : {"no ", "not ", "it ", "speed ", "still ", "the ", "refused "}) {
    if (text.starts_with(own)) text[0] = util::upper(text.substr(0, 1))[0];
  }
  return text;
}

}  // namespace

std::string workload_title(const std::string& name) {
  auto parts = util::split(name, ':');
  if (parts[0] != "resnet50" && parts[0] != "bert") return name;
  parts[0] = parts[0] == "bert" ? "BERT" : "ResNet50";
  if (parts.size() > 2) parts[2] = "batch " + parts[2];
  return util::join(parts, " ");
}

std::string change_text(const core::Speed& speed) {
  if (!speed.change || !speed.speedup) return core::speedup_text(speed);
  auto shown = speed;
  if (speed.change == Change::slower) {
    shown.speedup = 1 / *speed.speedup;
    if (speed.interval) shown.interval = {1 / speed.interval->high, 1 / speed.interval->low};
  }
  auto text = core::speedup_text(shown);
  return text.insert(text.find(' ') + 1, name_of(*speed.change) + std::string(" "));
}

std::string effect_of(const core::Remark& remark) {
  if (!remark.accepted.empty()) return "accepted: " + remark.accepted;
  return std::array{"warns", "refuses", "undecided"}.at(static_cast<std::size_t>(remark.verdict));
}

std::string headline(const core::Outcome& outcome) {
  if (!outcome.report)
    return outcome.obstacle.empty() ? "Queued or running" : "Not run: " + outcome.obstacle;
  if (outcome.report->verdict == Verdict::undecided) return "Undecided: " + outcome.report->reason;
  return sentence_of(result_clauses({&outcome, 1}, false));
}

std::string headline(const core::Review& review) {
  if (!review.problem.empty()) return "Not validated: " + review.problem;
  if (review.outcomes.empty())
    return review.not_tested.empty() ? "No oneDNN pin moved"
                                     : "No oneDNN pin for this target moved";
  auto clauses = result_clauses(review.outcomes, true);
  for (const auto& [verdict, clause] :
       {std::pair{Verdict::undecided, "the branch policy could not be checked"},
        {Verdict::fail, "refused by the branch policy"}}) {
    if (std::ranges::count(review.remarks, verdict, &core::Remark::verdict) > 0)
      clauses.insert(clauses.begin(), clause);
  }
  if (!review.not_run.empty())
    clauses.insert(clauses.begin(), util::join(review.not_run, ", ") + " could not be run");
  std::map<std::string, Clauses> names;
  for (const auto& outcome : review.outcomes) {
    if (!outcome.verdict()) names["still running on "].push_back(outcome.name);
    if (outcome.verdict() == Verdict::undecided)
      names[outcome.report ? "no verdict on " : "not run on "].push_back(outcome.name);
  }
  for (const auto& [state, each] : names) clauses.push_back(state + util::join(each, ", "));
  return sentence_of(clauses);
}

}  // namespace upgate::dashboards
