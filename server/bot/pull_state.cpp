#include "server/bot/pull_state.hpp"

#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "db/comparisons.hpp"
#include "db/history.hpp"
#include "server/actions.hpp"
#include "server/api/json.hpp"
#include "util/error.hpp"
#include "util/gzip.hpp"
#include "util/ranges.hpp"

namespace upgate::core {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sides<std::string>, baseline, candidate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Upgrade, file, versions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NotTested, what, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Remark, id, verdict, summary, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outcome, name, target, obstacle, pin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Review, base, commit, subjects, outcomes, remarks,
                                                not_tested, not_run, problem, api_changes)
}  // namespace upgate::core

namespace upgate::analysis {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Waiver, id, reason, scope, since)
}  // namespace upgate::analysis

namespace upgate::server {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Validation, review, comparisons, held, may_recover,
                                                labels, author_labels, always_reports, has_lost_pin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PullDisplay, head, statuses, comment, label,
                                                verdict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PullBisection, job, search)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(QueueEntry, commit, pins, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PullState, title, author, is_open, approved,
                                                waivers, writes_for_author, writes_for_others,
                                                shown, pursuits, queued)

std::vector<analysis::Waiver> PullState::waivers_for(const db::Validation& push) const {
  const auto time = push.created.time_since_epoch().count();
  return util::filter(waivers, [&](auto& waiver) { return waiver.since <= time; });
}

std::string to_json(const Validation& validation) { return core::json_line(validation); }

std::string to_json(const PullState& state) { return core::json_line(state); }

Validation parse_validation(std::string_view text) {
  return nlohmann::json::parse(text).get<Validation>();
}

PullState parse_pull_state(std::string_view text) {
  return nlohmann::json::parse(text).get<PullState>();
}

std::vector<db::Job> jobs_of(db::Database& database, const Validation& validation) {
  std::vector<db::Job> jobs(validation.comparisons.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto comparison =
        db::find_comparison(database, validation.comparisons[index]).value_or(db::Comparison{});
    for (const auto& job : comparison.jobs) {
      if (job.is_current && job.target == validation.review.outcomes.at(index).target)
        jobs[index] = job;
    }
  }
  return jobs;
}

std::vector<db::Job> jobs_of(db::Database& database, const std::vector<PullBisection>& bisections) {
  std::vector<db::Job> jobs;
  for (const auto& bisection : bisections) {
    if (const auto search = db::find_comparison(database, bisection.search))
      jobs.push_back(search->current_job());
  }
  return jobs;
}

std::pair<db::Validation, PullState> validation_at(db::Database& database, const std::string& key) {
  const auto stored = db::find_validation(database, key);
  const auto pull = stored ? db::find_pull(database, stored->pull) : std::nullopt;
  if (!stored || !pull)
    throw HttpError(404, "there is no such report. Follow the link in the pull request.");
  return {*stored, parse_pull_state(pull->state)};
}

void load_outcome(core::Outcome& outcome, const db::Job& job, db::Database& database, Extent extent,
                  bool with_private) {
  outcome.run = std::to_string(job.id);
  if (job.state == db::state::cancelled) outcome.obstacle = "it was cancelled";
  if (job.state == db::state::not_run) outcome.obstacle = reason_of(job, with_private);
  if (job.state != db::state::done) return;
  try {
    const bool is_brief = extent == Extent::overview && !(with_private && job.is_private);
    const auto overview = is_brief ? db::overview_gzip_of(database, job.id) : std::nullopt;
    outcome.report = core::parse_report(overview ? util::gunzip(*overview)
                                                 : report_of(database, job, with_private));
  } catch (const util::InputError& error) {
    outcome.obstacle = error.what();
  }
}

core::Review review_of(db::Database& database, const Validation& validation,
                       const std::vector<analysis::Waiver>& waivers, Extent extent) {
  auto review = validation.review;
  const auto jobs = jobs_of(database, validation);
  for (std::size_t index = 0; index < jobs.size(); ++index)
    load_outcome(review.outcomes[index], jobs[index], database, extent, false);
  analysis::judge(review, waivers);
  return review;
}

}  // namespace upgate::server
