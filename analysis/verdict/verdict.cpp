#include "analysis/verdict/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/verdict/doubts.hpp"
#include "analysis/verdict/not_tested.hpp"
#include "analysis/verdict/policy.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
using core::Change;
using core::Kind;
namespace {

using Phrases = std::vector<std::string>;

Phrases blockers(const core::Report& report) {
  if (const auto& fault = report.installs.candidate.fault) {
    if (std::ranges::none_of(report.findings, &core::Finding::blocking)) return {};
    return {fault->kind == Kind::build ? "the candidate does not build"
                                       : "the candidate crashes on loading"};
  }
  Phrases phrases;
  std::map<Kind, std::size_t> counts;
  std::set<std::string> causes;
  for (const auto& finding : report.findings) {
    if (!finding.blocking) continue;
    if (finding.kind == Kind::slower && finding.case_id.empty()) {
      phrases.push_back(finding.workload + " is slower");
    } else if (finding.kind == Kind::build) {
      phrases.push_back(finding.workload.empty() ? "the candidate does not build"
                                                 : finding.workload + " no longer builds");
    } else if (finding.kind == Kind::wrong_result && finding.case_id.empty()) {
      phrases.push_back(finding.workload + " now fails");
    } else if (finding.kind == Kind::unsupported) {
      counts[finding.kind] += std::max<std::size_t>(finding.cases.size(), 1);
    } else if (causes.insert(finding.cause).second) {
      ++counts[finding.kind];
    }
  }
  const auto count = [&](Kind kind, const char* one, const char* many) {
    if (counts[kind] > 0)
      phrases.push_back(fmt::format("{} {}", counts[kind], counts[kind] == 1 ? one : many));
  };
  count(Kind::api, "change of the API", "changes of the API");
  count(Kind::size, "change in size", "changes in size");
  count(Kind::first_run, "first run is slower", "first runs are slower");
  count(Kind::creation_time, "creation is slower", "creations are slower");
  count(Kind::memory, "rise in memory", "rises in memory");
  count(Kind::fallback, "new fallback", "new fallbacks");
  count(Kind::slower, "case is slower", "cases are slower");
  count(Kind::unsupported, "case no longer runs", "cases no longer run");
  count(Kind::timeout, "new hang", "new hangs");
  count(Kind::wrong_result, "new wrong result", "new wrong results");
  count(Kind::crash, "new crash", "new crashes");
  std::ranges::reverse(phrases);
  return phrases;
}

// What the policy let through must not read as "nothing happened".
Phrases let_through(const core::Report& report) {
  std::size_t failures = 0;
  std::size_t accepted = 0;
  for (const auto& finding : report.findings) {
    failures += finding.is_worse() && finding.is_failure() ? 1 : 0;
    accepted += finding.accepted.empty() ? 0 : 1;
  }
  Phrases phrases{failures == 0
                      ? "no new crash, wrong result or lost case"
                      : "the policy lets through " + util::counted(failures, "new failure")};
  if (accepted > 0) phrases.push_back(util::counted(accepted, "accepted finding"));
  return phrases;
}

Phrases good_news(const core::Report& report) {
  if (report.build_only) return {"the candidate builds", "nothing was run"};
  std::map<std::optional<Change>, Phrases> workloads;
  for (const auto& workload : report.workloads) {
    if (!workload.is_suite) workloads[workload.speed.change].push_back(workload.name);
  }
  std::map<std::optional<Change>, std::size_t> named;
  for (const auto& result : report.cases) named[result.speed.change] += result.named ? 1 : 0;
  for (const auto& [change, count] : named) {
    if (count > 0) workloads[change].push_back(util::counted(count, "named case"));
  }

  auto phrases = let_through(report);
  if (!report.timing) {
    phrases.emplace_back(report.emulated ? "emulated, so speed was not measured"
                                         : "speed was not measured");
    return phrases;
  }
  for (const auto& [change, names] : workloads) {
    phrases.push_back(fmt::format("{}: {}", change ? name_of(*change) : "speed not measured",
                                  util::join(names, ", ")));
  }
  return phrases;
}

// Reviewers ask whether an upgrade is performance only.
void describe_scope(core::Report& report) {
  std::map<core::Origin, std::set<std::string>> failures;
  std::map<core::Origin, std::size_t> refused;
  bool api = false;
  bool buffers = false;
  for (const auto& finding : report.findings) {
    if (finding.kind < Kind::unsupported) failures[finding.origin].insert(finding.cause);
    if (finding.kind == Kind::unsupported) refused[finding.origin] += finding.cases.size();
    api = api || finding.kind == Kind::api;
    buffers = buffers || (finding.kind == Kind::size && !finding.case_id.empty());
  }
  Phrases phrases;
  const auto add = [&](const char* verb, std::size_t count, const char* noun) {
    if (count > 0) phrases.push_back(fmt::format("{} {}", verb, util::counted(count, noun)));
  };
  add("brings", failures[core::Origin::introduced].size(), "new failure");
  add("fixes", failures[core::Origin::fixed].size(), "failure");
  add("loses", refused[core::Origin::introduced], "case");
  add("gains", refused[core::Origin::fixed], "case");
  if (buffers) phrases.emplace_back("changes buffer sizes");
  if (api) phrases.emplace_back("changes the API");
  const auto compared = std::ranges::count_if(report.cases, &core::Result::ran_on_both);
  if (!report.checking || (compared == 0 && phrases.empty())) return;
  report.performance_only = phrases.empty();
  report.scope =
      phrases.empty()
          ? fmt::format("Performance only, as far as {} can show.", util::counted(compared, "case"))
          : fmt::format("Not performance only: it {}.", util::join(phrases, ", "));
}

// Accepting that a workload is slower also ends the doubt whether it is.
std::vector<core::Doubt> doubts_once_accepted(core::Report& report) {
  const auto own = report.policy;
  for (const auto& finding : report.findings) {
    if (finding.blocking) report.policy.acceptances.push_back({.id = finding.id});
  }
  auto doubts = find_doubts(report);
  report.policy = own;
  return doubts;
}

}  // namespace

void judge(core::Report& report) {
  report.findings = find_changes(report);
  describe_scope(report);
  report.unused_policy = policy::unused_entries(report);
  if (report.not_tested.empty()) report.not_tested = find_not_tested(report);
  report.doubts = doubts_once_accepted(report);
  report.caveats = find_caveats(report);
  judge_again(report);
}

void judge_again(core::Report& report) {
  const auto phrases = blockers(report);
  report.verdict = !phrases.empty()        ? core::Verdict::fail
                   : report.doubts.empty() ? core::Verdict::pass
                                           : core::Verdict::undecided;
  report.reason = report.verdict == core::Verdict::undecided
                      ? report.doubt()
                      : util::join(phrases.empty() ? good_news(report) : phrases, "; ");
  for (const auto& caveat : report.caveats) {
    if (!util::contains(report.reason, caveat)) report.reason += "; " + caveat;
  }
}

void judge(core::Sweep& sweep) {
  sweep.verdict = core::Verdict::pass;
  for (const auto worse : {core::Verdict::undecided, core::Verdict::fail}) {
    if (std::ranges::count(sweep.reports, worse, &core::Report::verdict) > 0) sweep.verdict = worse;
  }
}

}  // namespace upgate::analysis
