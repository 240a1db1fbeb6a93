// Puts a verdict into words. Nothing is decided here.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/verdict/verdict.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// Counts the blocking findings of each kind, and then names the workloads that block as a whole.
Strings why_it_fails(const core::Report& report) {
  if (const auto* failure = report.blocking_install_failure())
    return {failure->kind == Kind::build ? "the candidate does not build"
                                         : "the candidate crashes on loading"};
  Strings of_workloads;
  std::map<Kind, std::size_t> counts;
  std::set<std::string> causes;
  for (const auto& finding : report.findings) {
    if (!finding.blocking) continue;
    if (finding.kind == Kind::slower && finding.case_id.empty()) {
      of_workloads.push_back(finding.workload + " is slower");
    } else if (finding.kind == Kind::build) {
      of_workloads.push_back(finding.workload + " no longer builds");
    } else if (finding.kind == Kind::wrong_result && finding.case_id.empty()) {
      of_workloads.push_back(finding.workload +
                             (finding.symptom ? " now fails" : " gives other results"));
    } else if (finding.is(core::Category::refusal)) {
      counts[finding.kind] += std::max<std::size_t>(finding.cases.size(), 1);
    } else if (causes.insert(finding.cause).second) {
      ++counts[finding.kind];
    }
  }
  auto phrases =
      util::map(counts, [](auto& of) { return facts_of(of.first).in_reason.counted(of.second); });
  phrases.insert(phrases.end(), of_workloads.rbegin(), of_workloads.rend());
  return phrases;
}

// A pass must not read as "nothing happened" if the policy let something through.
Strings let_through(const core::Report& report) {
  std::size_t failures = 0;
  std::size_t accepted = 0;
  for (const auto& finding : report.findings) {
    failures += finding.is_worse() && finding.is_failure() ? 1 : 0;
    accepted += finding.accepted.empty() ? 0 : 1;
  }
  const auto* none = report.dispatch_only ? "no lost case, crash in creation or blocking fallback"
                                          : "no new crash, wrong result or lost case";
  Strings phrases{
      failures == 0 ? none : "the policy lets through " + util::counted(failures, "new failure")};
  if (accepted > 0) phrases.push_back(util::counted(accepted, "accepted finding"));
  return phrases;
}

Strings why_it_passes(const core::Report& report) {
  if (report.build_only) return {"the candidate builds", "nothing was run"};
  std::map<std::optional<core::Reading>, Strings> workloads;
  for (const auto& workload : report.without_suites())
    workloads[workload.speed.reading()].push_back(workload.name);
  std::map<std::optional<core::Reading>, std::size_t> named;
  for (const auto& result : report.named_cases()) ++named[result.speed.reading()];
  for (const auto& [reading, count] : named)
    workloads[reading].push_back(util::counted(count, "named case"));

  auto phrases = let_through(report);
  if (report.dispatch_only) return phrases;
  if (!report.timing) {
    phrases.emplace_back(report.emulated ? "emulated, so speed was not measured"
                                         : "speed was not measured");
    return phrases;
  }
  for (const auto& [reading, names] : workloads) {
    phrases.push_back(fmt::format("{}: {}", reading ? name_of(*reading) : "speed not measured",
                                  util::join(names, ", ")));
  }
  return phrases;
}

}  // namespace

std::string verdict_reason(const core::Report& report) {
  const bool gives_doubts = report.verdict == Verdict::undecided;
  auto phrases = gives_doubts                      ? Strings{report.doubt()}
                 : report.verdict == Verdict::fail ? why_it_fails(report)
                                                   : why_it_passes(report);
  for (const auto& caveat : report.caveats) {
    if (!gives_doubts || !util::has(report.doubts, caveat, &core::Doubt::caveat))
      phrases.push_back(caveat);
  }
  return util::join(phrases, "; ");
}

}  // namespace upgate::analysis
