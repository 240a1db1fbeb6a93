#include "server/bot/pull_sync.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "db/comparisons.hpp"
#include "server/jobs/searches.hpp"
#include "system/log.hpp"
#include "util/digest.hpp"
#include "util/ranges.hpp"

namespace upgate::server {

PullSync::PullSync(const Context& context, forge::GitHubClient& github, db::Message delivery)
    : pull(forge::read_pull_request(github, delivery.pull.repository, delivery.pull.number)),
      context_(context),
      github_(github),
      delivery_(std::move(delivery)) {
  const auto known = db::find_pull(context.database, delivery_.pull);
  if (known) state = parse_pull_state(known->state);
  if (!known || !known->validation) return;
  stored_ = *known->validation;
  validation = parse_validation(stored_.details);
  if (stored_.created <= delivery_.created) held_before_ = validation.held;
}

void PullSync::validate_if_stale() {
  const auto& review = validation.review;
  const bool is_current = review.commit == pull.head && review.base == pull.base;
  if (pull.is_open && (!is_current || !state.is_open || validation.may_recover)) validate();
  // A pull request that was merged before its verdict still needs the verdict.
  if (!pull.is_open && !pull.is_merged) cancel();
}

void PullSync::enter_queue(const forge::Event& event) {
  // The queue may have dropped its commit by now, and later deliveries wait for this one.
  constexpr int most_attempts = 4;
  state.queued = read_queue_entry(context_, github_,
                                  {.pull = pull, .will_retry = delivery_.attempts < most_attempts},
                                  {event.queue_base, event.queue_head});
}

void PullSync::approve() { util::append(state.approved, std::exchange(held_before_, {})); }

void PullSync::validate() {
  // These take about four minutes.
  constexpr int most_attempts = 8;
  auto next = start_validation(context_, github_,
                               {pull, state.approved, std::to_string(delivery_.id) + " ",
                                delivery_.attempts < most_attempts && !validation.may_recover});
  if (next.may_recover && to_json(next) == stored_.details) return;
  for (const auto id : validation.comparisons) {
    if (!util::has(next.comparisons, id)) context_.queue.cancel(id);
  }
  for (const auto& bisection : std::exchange(state.pursuits, {}))
    context_.queue.cancel(bisection.search);
  validation = std::move(next);
  renew_record();
  system::log(system::Level::info, "pull request read",
              {{"repository", pull.repository},
               {"number", pull.number},
               {"head", pull.head},
               {"pins", std::ssize(validation.review.subjects)},
               {"problem", validation.review.problem}});
}

void PullSync::renew_record() {
  stored_ = {0,
             delivery_.pull,
             validation.review.commit,
             util::random_secret(),
             db::now(),
             to_json(validation),
             !validation.review.subjects.empty() || validation.has_lost_pin};
}

void PullSync::waive(analysis::Waiver waiver) {
  waiver.since = stored_.created.time_since_epoch().count();
  state.waivers.push_back(std::move(waiver));
}

void PullSync::restore_failures() {
  constexpr int most_validations = 50;
  auto& database = context_.database;
  const auto& review = validation.review;
  auto jobs = jobs_of(database, validation);
  const auto before = validation.comparisons;
  for (const auto& push : db::validations_of(
           database, delivery_.pull, std::numeric_limits<db::Id>::max(), most_validations)) {
    const auto earlier = parse_validation(push.details);
    if (push.head != review.commit || earlier.review.base != review.base) break;
    const auto earlier_jobs = jobs_of(database, earlier);
    for (std::size_t index = 0; index < std::min(jobs.size(), earlier_jobs.size()); ++index) {
      const auto &own = review.outcomes[index], &theirs = earlier.review.outcomes[index];
      if (jobs[index].state != db::state::cancelled ||
          earlier_jobs[index].state != db::state::done || own.name != theirs.name ||
          own.pin != theirs.pin)
        continue;
      // Only the last result counts. A pass may be from before the configuration changed.
      jobs[index] = earlier_jobs[index];
      if (jobs[index].verdict == "fail") validation.comparisons[index] = earlier.comparisons[index];
    }
  }
  if (validation.comparisons != before) renew_record();
}

void PullSync::cancel() {
  for (const auto id : validation.comparisons) context_.queue.cancel(id);
  for (const auto& bisection : state.pursuits) context_.queue.cancel(bisection.search);
}

bool PullSync::bisect(const Strings& ids) {
  auto& database = context_.database;
  const auto jobs = jobs_of(database, validation);
  std::vector<PullBisection> started;
  for (std::size_t index = 0; const auto& outcome : review().outcomes) {
    const auto& job = jobs.at(index++);
    const auto bisection =
        outcome.report ? bisection_of(database, job, *outcome.report, ids) : std::nullopt;
    if (!bisection) continue;
    const auto key =
        fmt::format("{} {}", delivery_.id, util::short_digest(core::to_json(*bisection)));
    started.push_back(
        {outcome.name, start_bisection(database, *bisection, job,
                                       fmt::format("{}#{}", pull.repository, pull.number), key)});
  }
  if (!started.empty()) state.pursuits = started;
  return !started.empty();
}

void PullSync::rerun(const std::vector<std::size_t>& outcomes, const std::string& caller) {
  for (const auto index : outcomes) {
    const auto job = jobs_of(context_.database, validation).at(index);
    if (!job.is_open()) db::rerun(context_.database, job.comparison, {job}, caller);
  }
}

core::Review PullSync::review() const {
  auto review = review_of(context_.database, validation, state.waivers);
  review.link = context_.public_url + "/reports/" + stored_.report_key;
  review.bot = context_.file.config.github.value_or(core::GitHub{}).name;
  for (const auto& [job, search] : state.pursuits) {
    auto& inquiry = review.inquiries.emplace_back(inquiry_of(context_.database, search, false));
    inquiry.job = job;
    inquiry.link = fmt::format("{}/searches/{}", context_.public_url, search);
  }
  return review;
}

bool PullSync::is_bisecting() const {
  return std::ranges::any_of(jobs_of(context_.database, state.pursuits), &db::Job::is_open);
}

bool PullSync::is_running() const {
  return is_bisecting() ||
         std::ranges::any_of(jobs_of(context_.database, validation),
                             [](const db::Job& job) { return job.id != 0 && job.is_open(); });
}

void PullSync::commit() {
  state.title = pull.title;
  state.author = pull.author;
  state.is_open = pull.is_open;
  // Checked before the review is read, so that a job which ends meanwhile is not missed.
  db::Pull kept{delivery_.pull, is_running()};
  if (!stored_.head.empty()) {
    const bool is_upgrade = !validation.review.subjects.empty() || validation.may_recover;
    kept.is_watched = kept.is_watched || (pull.is_open && is_upgrade);
    kept.validation = stored_;
    util::append(updates_,
                 updates_for(review(), validation, !pull.is_open && !pull.is_merged, state.shown));
  }
  if (!state.queued.commit.empty())
    util::append(updates_, queue_updates(review(), state.shown, state.queued));
  kept.state = to_json(state);
  const auto message_of = [](auto& update) { return std::pair{update.key(), to_json(update)}; };
  db::put_pull(context_.database, kept, util::map(updates_, message_of), delivery_.id);
}

}  // namespace upgate::server
