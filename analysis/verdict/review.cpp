#include "analysis/verdict/review.hpp"

#include <algorithm>

#include "analysis/verdict/verdict.hpp"
#include "core/report/privacy.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
using core::Verdict;
namespace {

// A private finding's id is only its position in one report, so its waiver holds for one run.
std::string scope_of(const core::Outcome& outcome, const std::string& id) {
  return core::is_private_id(id) ? "run " + outcome.run : "pin " + outcome.pin;
}

std::string scope_of(const core::Review& review) {
  std::string pins = "into " + review.base;
  for (const auto& outcome : review.outcomes) pins += " " + outcome.pin;
  return pins;
}

bool is_called(const core::Finding& finding, const std::string& id) {
  return finding.blocking && (finding.id == id || finding.cause == id);
}

void check_api(core::Review& review) {
  constexpr auto id = "not-a-fix";
  if (review.api_changes == core::Strictness::off ||
      util::has(review.remarks, id, &core::Remark::id))
    return;
  const auto changes_api = [](const core::Outcome& outcome) {
    return outcome.report &&
           util::has(outcome.report->findings, core::Kind::api, &core::Finding::kind);
  };
  if (std::ranges::none_of(review.outcomes, changes_api)) return;
  review.remarks.push_back(
      {id, review.api_changes == core::Strictness::refuse ? Verdict::fail : Verdict::pass,
       review.base + " takes only fix-only patch releases, and this changes the API."});
}

void apply(const Waiver& waiver, core::Review& review) {
  for (auto& remark : review.remarks) {
    if (remark.id != waiver.id || waiver.scope != scope_of(review)) continue;
    remark.verdict = Verdict::pass;
    remark.accepted = waiver.reason;
  }
  for (auto& outcome : review.outcomes) {
    if (!outcome.report || waiver.scope != scope_of(outcome, waiver.id)) continue;
    auto& report = *outcome.report;
    for (auto& finding : report.findings) {
      if (!is_called(finding, waiver.id)) continue;
      finding.blocking = false;
      finding.accepted = waiver.reason;
      judge_again(report);
    }
  }
}

}  // namespace

Strings scopes_of(const core::Review& review, const std::string& id) {
  Strings scopes;
  for (const auto& remark : review.remarks) {
    if (remark.id == id && remark.verdict != Verdict::pass) scopes.push_back(scope_of(review));
  }
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    if (std::ranges::any_of(report.findings, [&](auto& each) { return is_called(each, id); }))
      scopes.push_back(scope_of(outcome, id));
  }
  return scopes;
}

Strings blocking_ids(const core::Review& review) {
  Strings ids;
  for (const auto& remark : review.remarks) {
    if (remark.verdict != Verdict::pass) ids.push_back(remark.id);
  }
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& finding : report.findings) {
      if (finding.blocking) ids.push_back(finding.id);
    }
  }
  return ids;
}

void judge(core::Review& review, const std::vector<Waiver>& waivers) {
  check_api(review);
  for (const auto& waiver : waivers) apply(waiver, review);
  std::vector<std::optional<Verdict>> verdicts;
  if (!review.problem.empty() || !review.not_run.empty()) verdicts.emplace_back(Verdict::undecided);
  for (const auto& remark : review.remarks) verdicts.emplace_back(remark.verdict);
  for (const auto& outcome : review.outcomes) verdicts.push_back(outcome.verdict());
  review.verdict = Verdict::pass;
  for (const auto worse : {std::optional(Verdict::undecided), {}, {Verdict::fail}}) {
    if (util::has(verdicts, worse)) review.verdict = worse;
  }
}

}  // namespace upgate::analysis
