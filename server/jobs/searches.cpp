#include "server/jobs/searches.hpp"

#include <algorithm>

#include "analysis/search/bisection.hpp"
#include "db/comparisons.hpp"
#include "server/actions.hpp"
#include "server/api/json.hpp"
#include "server/bot/pull_state.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

std::vector<core::Finding> findings_to_follow(const core::Report& report, const Strings& ids) {
  auto findings = util::filter(report.findings, [&](const core::Finding& finding) {
    const bool is_named = util::has(ids, finding.id) || util::has(ids, finding.cause);
    return analysis::can_be_traced(finding) && (ids.empty() ? finding.is_worse() : is_named);
  });
  if (ids.empty() && std::ranges::any_of(findings, &core::Finding::blocking))
    std::erase_if(findings, [](const core::Finding& finding) { return !finding.blocking; });
  return findings;
}

// Bisections start from the public part, so that no private case is named in them. There, a private
// finding has another id, and the same number.
Strings public_ids(db::Database& database, const db::Job& job, const core::Report& public_part,
                   Strings ids) {
  core::Outcome whole;
  load_outcome(whole, job, database, Extent::overview, true);
  if (!whole.report) return ids;
  for (const auto& named : findings_to_follow(*whole.report, ids)) {
    for (const auto& finding : public_part.findings) {
      if (finding.number == named.number) util::add_once(ids, finding.id);
    }
  }
  return ids;
}

}  // namespace

std::optional<core::Submission> bisection_of(db::Database& database, const db::Job& job,
                                             const core::Report& report, const Strings& ids) {
  constexpr std::size_t most_followed = 32;
  auto findings = findings_to_follow(report, ids);
  if (findings.empty()) return std::nullopt;
  findings.resize(std::min(findings.size(), most_followed));
  auto submission = core::parse_stored(db::submission_of(database, job.comparison));
  submission.task = core::Task::bisect;
  submission.versions = {submission.specs.baseline, submission.specs.candidate};
  submission.targets = {job.target};
  submission.workloads.clear();
  submission.cases.clear();
  submission.is_timed = false;
  for (const auto& finding : findings) {
    // A private case, or a case with its own thread count, can be run only through its workload.
    const auto* own = util::find(report.cases, finding.case_id, &core::CaseResult::id);
    const bool stands_alone = own != nullptr && !own->threads;
    util::add_once(stands_alone ? submission.cases : submission.workloads,
                   stands_alone ? finding.case_id : finding.workload);
    submission.is_timed =
        submission.is_timed || !finding.is_failure() || (finding.case_id.empty() && report.timing);
  }
  return submission;
}

db::Id start_bisection(db::Database& database, const core::Submission& bisection,
                       const db::Job& job, const std::string& caller, const std::string& key) {
  auto own = job;
  own.is_search = own.is_background = true;
  own.is_private = job.is_private && !bisection.workloads.empty();
  const auto& [first, last] = bisection.specs;
  return db::submit(
      database,
      {first, last, caller, key, core::to_json(bisection), {own}, "", name_of(bisection.task)});
}

db::Id bisect_comparison(const Call& call, const std::string& target, const Strings& ids,
                         const std::string& key) {
  auto& database = call.context.database;
  const auto comparison = comparison_at(call, call.id());
  for (const auto* job : current_jobs(comparison)) {
    core::Outcome outcome;
    if (target.empty() || job->target == util::normal(target))
      load_outcome(outcome, *job, database, Extent::overview, false);
    if (!outcome.report) continue;
    const bool may_be_private = job->is_private && !ids.empty() && wants_private(call);
    const auto bisection =
        bisection_of(database, *job, *outcome.report,
                     may_be_private ? public_ids(database, *job, *outcome.report, ids) : ids);
    if (!bisection) continue;
    // Pull requests and nightlies, which have an attachment, are not held to the operator's lists.
    return bisection->attachment.empty()
               ? submit(call, *bisection, key)
               : start_bisection(database, *bisection, *job, call.caller.name, key);
  }
  throw HttpError(409,
                  "no report of comparison {}{} has {} that a bisection can follow: "
                  "a crash, a wrong result, a hang, lost support or a slowdown.",
                  comparison.id, target.empty() ? "" : " on that target",
                  ids.empty() ? "a new finding" : "a finding with such an id");
}

core::Inquiry inquiry_of(db::Database& database, db::Id search, bool with_private) {
  const auto stored = db::find_comparison(database, search);
  if (!stored) return {.obstacle = "it is no longer stored"};
  const auto& job = stored->current_job();
  core::Inquiry inquiry;
  if (job.state == db::state::cancelled) inquiry.obstacle = "it was cancelled";
  if (job.state == db::state::not_run) inquiry.obstacle = reason_of(job, with_private);
  if (job.state != db::state::done) return inquiry;
  try {
    const auto json = report_of(database, job, with_private);
    if (stored->task == name_of(core::Task::bisect)) {
      inquiry.bisection = core::parse_bisection(json);
    } else {
      inquiry.recommendation = core::parse_recommendation(json);
    }
  } catch (const util::InputError& error) {
    inquiry.obstacle = error.what();
  }
  return inquiry;
}

}  // namespace upgate::server
