#include "dashboards/wording/headline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
using core::Reading;
namespace {

// The jobs that decide the verdict give their reasons, each reason once.
Strings reasons_of(const core::Review& review) {
  constexpr std::size_t most_reasons = 3;
  const auto jobs = core::reported(review.outcomes);
  const auto decides = [&](auto& job) { return job.second.verdict == review.verdict; };
  const bool any_decides = std::ranges::any_of(jobs, decides);
  std::vector<std::pair<std::string, Strings>> reasons;
  for (const auto& job : jobs) {
    if (any_decides && !decides(job)) continue;
    const auto& [outcome, report] = job;
    auto* known =
        util::find_if(reasons, [&job](auto& each) { return each.first == job.second.reason; });
    (known != nullptr ? *known : reasons.emplace_back(report.reason, Strings{}))
        .second.push_back(outcome.name);
  }
  auto sentences = util::map(reasons, [&](auto& each) {
    const auto& [reason, names] = each;
    return names.size() == review.outcomes.size() ? reason
                                                  : util::join(names, ", ") + ": " + reason;
  });
  if (sentences.size() > most_reasons) {
    sentences.resize(most_reasons);
    sentences.back() = "The other jobs have reasons of their own";
  }
  return sentences;
}

const char* success_verb(const core::Report& report) {
  return report.dispatch_only ? "could be created" : "ran";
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
  if (outcome.report) return outcome.report->reason;
  return outcome.obstacle.empty() ? "queued or running" : "not run: " + outcome.obstacle;
}

std::string headline(const core::Review& review) {
  if (!review.problem.empty()) return "not validated: " + review.problem;
  if (review.outcomes.empty())
    return review.not_tested.empty() ? "no oneDNN pin moved"
                                     : "no oneDNN pin for this target moved";
  Strings clauses;
  if (!review.not_run.empty())
    clauses.push_back(util::join(review.not_run, ", ") + " could not be run");
  for (const auto& [verdict, clause] :
       {std::pair{Verdict::fail, "refused by the branch policy"},
        {Verdict::undecided, "the branch policy could not be checked"}}) {
    if (util::has(review.remarks, verdict, &core::Remark::verdict)) clauses.emplace_back(clause);
  }
  if (review.outcomes.size() == 1 && !review.outcomes[0].obstacle.empty()) {
    clauses.push_back(headline(review.outcomes[0]));
    return util::join(clauses, "; ");
  }
  clauses.push_back(util::join(reasons_of(review), ". "));
  std::map<std::string, Strings> names;
  for (const auto& outcome : review.outcomes) {
    if (!outcome.verdict()) names["still running on "].push_back(outcome.name);
    if (!outcome.obstacle.empty()) names["not run on "].push_back(outcome.name);
    if (outcome.report && outcome.verdict() == Verdict::undecided &&
        review.verdict == Verdict::fail)
      names["no verdict on "].push_back(outcome.name);
  }
  for (const auto& [state, each] : names) clauses.push_back(state + util::join(each, ", "));
  return util::join_filled(clauses, "; ");
}

std::string checked_text(const core::Report& report) {
  const auto count = std::ranges::count_if(
      report.cases, [&](auto& result) { return report.works_on_both(result); });
  return fmt::format("{} of {} {} on both sides", util::count_text(count),
                     util::counted(report.cases.size(), "case"), success_verb(report));
}

std::string explored_text(const core::Report& report) {
  const auto& explored = report.explored;
  if (!explored) return {};
  return fmt::format("With seed {}, {} {} on both sides{}.", explored->seed,
                     util::counted(explored->cases, "generated case"), success_verb(report),
                     explored->screened == 0 ? ""
                                             : fmt::format(", and {} were screened for speed",
                                                           util::count_text(explored->screened)));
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
