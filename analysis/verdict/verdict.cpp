#include "analysis/verdict/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/findings/findings.hpp"
#include "analysis/verdict/policy.hpp"
#include "core/report/groups.hpp"
#include "core/report/reach.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// Answers a question that reviewers ask: does the upgrade change only performance?
void describe_scope(core::Report& report) {
  const auto introduced = count_failures(report, Origin::introduced);
  const auto fixed = count_failures(report, Origin::fixed);
  const bool api = util::has(report.findings, Kind::api, &Finding::kind);
  const bool buffers = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.kind == Kind::size && !finding.case_id.empty();
  });
  bool is_performance_only = !buffers && !api;
  Strings phrases;
  const auto add = [&](const char* verb, std::size_t count, const char* noun) {
    if (count == 0) return;
    is_performance_only = false;
    phrases.push_back(fmt::format("{} {}", verb, util::counted(count, noun)));
  };
  add("brings", introduced.broken, "new failure");
  add("fixes", fixed.broken, "failure");
  add("loses", introduced.refused, "case");
  add("gains", fixed.refused, "case");
  if (buffers) phrases.emplace_back("changes buffer sizes");
  if (api) phrases.emplace_back("changes the API");
  const auto compared = std::ranges::count_if(report.cases, &core::Result::ran_on_both) +
                        report.explored.value_or(core::Explored{}).cases;
  // Only results can show that nothing but speed has changed.
  if (!report.checking || ((compared == 0 || report.dispatch_only) && is_performance_only)) return;
  report.performance_only = is_performance_only;
  report.scope =
      is_performance_only
          ? fmt::format("Performance only, as far as {} can show.", util::counted(compared, "case"))
          : fmt::format("Not performance only: it {}.", util::join(phrases, ", "));
}

// The doubts that would remain if every blocking finding were accepted. Accepting that a workload
// is slower also removes the doubt about its speed.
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

FailureCounts count_failures(const core::Report& report, Origin origin) {
  std::set<std::string> broken;
  std::set<std::string> refused;
  for (const auto& finding : report.findings) {
    if (finding.origin != origin || !finding.is_failure()) continue;
    auto& keys = finding.is(core::Category::refusal) ? refused : broken;
    for (const auto& key : finding.counted_as()) keys.insert(key);
  }
  return {broken.size(), refused.size()};
}

void judge(core::Report& report) {
  const auto earlier = std::exchange(report.findings, find_changes(report));
  number_findings(report, earlier);
  mark_affected_workloads(report);
  describe_scope(report);
  if (report.installs.candidate.is_environment)
    report.scope = scope_of_environments(report.installs);
  report.unused_policy = policy::unused_entries(report);
  if (report.not_tested.empty()) report.not_tested = find_not_tested(report);
  report.doubts = doubts_once_accepted(report);
  report.caveats = find_caveats(report);
  judge_again(report);
}

void judge_again(core::Report& report) {
  const bool is_blocked = std::ranges::any_of(report.findings, &Finding::blocking);
  report.verdict = is_blocked              ? Verdict::fail
                   : report.doubts.empty() ? Verdict::pass
                                           : Verdict::undecided;
  report.reason = verdict_reason(report);
}

void judge(core::Sweep& sweep) { sweep.verdict = core::worst_verdict(sweep.reports); }

}  // namespace upgate::analysis
