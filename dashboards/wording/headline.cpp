#include "dashboards/wording/headline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

using Outcomes = std::span<const core::Outcome>;
using core::Reading;
using Readings = std::multiset<Reading>;

struct Clause {
  std::string text;
  bool starts_with_name = false;  // a name keeps its case at the start of a sentence
};
using Clauses = std::vector<Clause>;

// The worst loss and the best gain among the workloads. A gain never displaces the loss.
Clauses changed_speeds(Outcomes outcomes, bool with_names) {
  std::multimap<double, std::string> gains;
  std::multimap<double, std::string> losses;
  for (const auto& [outcome, report] : core::reported(outcomes)) {
    for (const auto& workload : report.workloads) {
      const auto& speed = workload.speed;
      if (!speed.has_changed()) continue;
      (speed.change == Change::faster ? gains : losses)
          .emplace(speed.speedup.value_or(1),
                   fmt::format("{} {}{}", workload_title(workload.name), change_text(speed),
                               with_names ? " on " + outcome.name : ""));
    }
  }
  Clauses clauses;
  if (!losses.empty()) clauses.push_back({losses.begin()->second, true});
  if (!gains.empty()) clauses.push_back({gains.rbegin()->second, true});
  return clauses;
}

// Gives the least reassuring reading. `readings` must not be empty.
Clause unchanged(const std::string& noun, const Readings& readings) {
  const auto worst = *readings.rbegin();
  if (worst <= Reading::negligible) return {fmt::format("speed of {}s unchanged", noun)};
  if (worst <= Reading::not_slower) return {fmt::format("{}s not slower", noun)};
  if (worst == Reading::inconclusive) return {fmt::format("speed of {}s inconclusive", noun)};
  return {util::counted(readings.count(worst), noun) + " " + name_of(worst)};
}

// What to say about speed if no workload is faster or slower.
std::optional<Clause> other_speeds(Outcomes outcomes) {
  Readings of_workloads;
  Readings of_cases;
  for (const auto& [outcome, report] : core::reported(outcomes)) {
    for (const auto& result : report.named_cases()) {
      if (const auto reading = result.speed.reading()) of_cases.insert(*reading);
    }
    for (const auto& workload : report.workloads) {
      if (const auto reading = workload.speed.reading()) of_workloads.insert(*reading);
    }
  }
  if (const auto faster = of_cases.count(Reading::faster); faster > 0)
    return Clause{util::counted(faster, "named case") + " faster"};
  if (!of_workloads.empty()) return unchanged("workload", of_workloads);
  if (of_cases.contains(Reading::slower)) return std::nullopt;
  return of_cases.empty() ? Clause{"speed not measured"} : unchanged("named case", of_cases);
}

// A finding that several targets share counts once.
Clauses finding_clauses(Outcomes outcomes) {
  std::map<Kind, std::set<std::string>> found;
  std::set<std::string> accepted;
  std::set<std::string> fixed;
  for (const auto& [outcome, report] : core::reported(outcomes)) {
    for (const auto& finding : report.findings) {
      const auto& cause = finding.cause_or_id();
      if (finding.origin == Origin::fixed && finding.is(core::Category::breakage))
        fixed.insert(cause);
      if (!finding.accepted.empty()) {
        accepted.insert(cause);
      } else if (finding.kind == Kind::slower && finding.case_id.empty()) {
        continue;
      } else if (finding.blocking || (finding.is_worse() && finding.is_failure())) {
        auto& same = found[finding.kind];
        if (finding.is(core::Category::refusal) && !finding.cases.empty()) {
          same.insert(finding.cases.begin(), finding.cases.end());
        } else {
          same.insert(cause);
        }
      }
    }
  }
  Clauses clauses;
  for (const auto& [kind, same] : found)
    clauses.push_back({facts_of(kind).in_headline.counted(same.size())});
  if (!accepted.empty()) clauses.push_back({util::counted(accepted.size(), "accepted finding")});
  if (!fixed.empty()) clauses.push_back({util::counted(fixed.size(), "failure") + " fixed"});
  return clauses;
}

// A caveat that holds for only some jobs names those jobs.
void add_caveats(Outcomes outcomes, Clauses& clauses) {
  std::map<std::string, Strings> jobs;
  for (const auto& [outcome, report] : core::reported(outcomes)) {
    for (const auto& caveat : report.caveats) jobs[caveat].push_back(outcome.name);
  }
  for (const auto& [caveat, names] : jobs) {
    clauses.push_back({names.size() == outcomes.size()
                           ? caveat
                           : fmt::format("{} ({})", caveat, util::join(names, ", "))});
  }
}

Clauses result_clauses(Outcomes outcomes, bool with_names) {
  const auto has_run = [](const core::Outcome& outcome) {
    return outcome.report && outcome.report->verdict != Verdict::undecided;
  };
  if (core::reported(outcomes).empty()) return {};
  auto clauses = finding_clauses(outcomes);
  if (clauses.empty() && std::ranges::all_of(outcomes, has_run)) {
    const auto all_are = [&](auto is_so) {
      return std::ranges::all_of(core::reported(outcomes),
                                 [&](const auto& each) { return is_so(each.second); });
    };
    const bool only_built = all_are([](auto& report) { return report.build_only; });
    const bool ran_nothing =
        all_are([](auto& report) { return report.build_only || report.dispatch_only; });
    clauses.push_back({only_built    ? "it builds"
                       : ran_nothing ? "no lost case or crash in creation"
                                     : "no new crash or wrong result"});
  }
  if (const auto changed = changed_speeds(outcomes, with_names); !changed.empty()) {
    clauses.insert(clauses.begin(), changed.begin(), changed.end());
  } else if (const auto other = other_speeds(outcomes)) {
    clauses.push_back(*other);
  }
  add_caveats(outcomes, clauses);
  return clauses;
}

const char* success_verb(const core::Report& report) {
  return report.dispatch_only ? "could be created" : "ran";
}

std::string sentence_of(const Clauses& clauses) {
  std::string text;
  for (const auto& clause : clauses) {
    text += !text.empty()             ? "; " + clause.text
            : clause.starts_with_name ? clause.text
                                      : capitalised(clause.text);
  }
  return text;
}

}  // namespace

std::string capitalised(std::string text) {
  return text.replace(0, 1, util::upper(text.substr(0, 1)));
}

std::string workload_title(const std::string& name) {
  auto parts = util::split(name, ':');
  if (!util::is_listed(parts[0], "resnet50 bert llm")) return name;
  parts[0] = parts[0] == "resnet50" ? "ResNet50" : util::upper(parts[0]);
  if (parts.size() > 2) parts[2] = "batch " + parts[2];
  return util::join(parts, " ");
}

std::string change_text(const core::Speed& speed) {
  const auto reading = speed.reading();
  if (!reading || !speed.speedup) return core::speedup_text(speed);
  auto shown = speed;
  if (reading == Reading::slower || reading == Reading::slightly_slower ||
      reading == Reading::probably_slower) {
    shown.speedup = 1 / *speed.speedup;
    if (speed.interval) shown.interval = {1 / speed.interval->high, 1 / speed.interval->low};
  }
  return core::speedup_text(shown, name_of(*reading));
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
    if (util::has(review.remarks, verdict, &core::Remark::verdict))
      clauses.insert(clauses.begin(), Clause{clause});
  }
  if (!review.not_run.empty())
    clauses.insert(clauses.begin(),
                   Clause{util::join(review.not_run, ", ") + " could not be run", true});
  std::map<std::string, Strings> names;
  for (const auto& outcome : review.outcomes) {
    if (!outcome.verdict()) names["still running on "].push_back(outcome.name);
    if (outcome.verdict() == Verdict::undecided)
      names[outcome.report ? "no verdict on " : "not run on "].push_back(outcome.name);
  }
  for (const auto& [state, each] : names) clauses.push_back({state + util::join(each, ", ")});
  return sentence_of(clauses);
}

std::vector<Group> groups_of(const core::Report& report) {
  std::vector<Group> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const auto& finding : report.findings) {
    if (finding.kind == Kind::faster) continue;
    const auto [place, is_new] =
        places.try_emplace({finding.cause, finding.accepted}, groups.size());
    if (is_new || finding.cause.empty()) groups.push_back({&finding});
    auto& group = finding.cause.empty() ? groups.back() : groups[place->second];
    group.cases += finding.cases.size();
    ++group.findings;
  }
  return groups;
}

std::string heading_of(const Group& group) {
  const auto& finding = *group.first;
  const auto where = finding.workload.empty()  ? ""
                     : finding.case_id.empty() ? ": " + finding.workload
                                               : " in " + finding.workload;
  return fmt::format("{} {}{}{}", name_of(finding.origin), name_of(finding.kind), where,
                     group.cases > 1 ? fmt::format(", {} cases", group.cases) : "");
}

Strings reach_lines(const core::Finding& finding) {
  constexpr std::size_t most_triggers = 5, most_networks = 8;
  Strings lines;
  for (const auto& trigger : finding.triggers | std::views::take(most_triggers))
    lines.push_back((lines.empty() ? "Trigger: " : "Or: ") + trigger.text());
  auto networks = finding.networks;
  if (networks.size() > most_networks) {
    networks.resize(most_networks - 1);
    networks.push_back(fmt::format("and {} more", finding.networks.size() - networks.size()));
  }
  if (!networks.empty()) lines.push_back("Networks: " + util::join(networks, ", "));
  if (!finding.targets.empty())
    lines.push_back("Seen in creation for other CPUs: " + util::join(finding.targets, ", "));
  return lines;
}

std::string checked_text(const core::Report& report) {
  const auto count = std::ranges::count_if(
      report.cases, [&](auto& result) { return report.works_on_both(result); });
  return fmt::format("{} of {} {} on both sides", count_text(count),
                     count_text(report.cases.size(), "case"), success_verb(report));
}

std::string explored_text(const core::Report& report) {
  const auto& explored = report.explored;
  if (!explored) return {};
  return fmt::format("With seed {}, {} {} on both sides{}.", explored->seed,
                     count_text(explored->cases, "generated case"), success_verb(report),
                     explored->screened == 0 ? ""
                                             : fmt::format(", and {} were screened for speed",
                                                           count_text(explored->screened)));
}

std::vector<std::pair<core::NotTested, std::string>> not_tested_by_job(const core::Review& review) {
  auto all = util::map(review.not_tested, [](auto& own) { return std::pair(own, std::string()); });
  for (const auto& outcome : review.outcomes) {
    if (!outcome.obstacle.empty()) all.push_back({{"everything", outcome.obstacle}, outcome.name});
    if (!outcome.report) continue;
    for (const auto& entry : outcome.report->not_tested) all.emplace_back(entry, outcome.name);
  }
  return all;
}

}  // namespace upgate::dashboards
