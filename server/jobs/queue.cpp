#include "server/jobs/queue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "db/comparisons.hpp"
#include "system/log.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"

namespace upgate::server {
namespace {
using core::Cause;

void require_holder(const db::Job& job, const std::string& lease) {
  if (job.is_open() && !lease.empty() && job.lease == lease) return;
  throw db::Conflict(job.is_open() ? "the lease has ended, and the job is another runner's to take."
                                   : fmt::format("the job is {}.", job.state));
}

bool is_as_seen(const db::Job& job, const db::Job& seen) {
  return job.is_open() && job.state == seen.state && job.lease == seen.lease &&
         job.ticket == seen.ticket;
}

}  // namespace

Queue::Queue(db::Database& database, const core::Config& config, Metrics& metrics,
             std::function<db::Time()> now)
    : database_(database),
      config_(config),
      metrics_(metrics),
      now_(std::move(now)),
      fleet_(config.service.lease) {}

std::optional<core::Target> Queue::target_of(const db::Job& job) const {
  try {
    return core::find_target(job.target, config_.targets);
  } catch (const util::InputError&) {
    return std::nullopt;
  }
}

bool Queue::change(db::Id id, const std::function<bool(db::Job&)>& edit) {
  const auto changed = db::change_job(database_, id, edit);
  if (!changed) return false;
  const auto& job = changed->after;
  metrics_.count(*changed, now_());
  system::LogFields fields{{"job", std::to_string(job.id)},
                           {"comparison", std::to_string(job.comparison)},
                           {"target", job.target},
                           {"runner", job.runner}};
  if (!job.verdict.empty()) fields.emplace_back("verdict", job.verdict);
  const bool failed = !job.cause.empty() && job.state != db::state::running;
  if (failed) fields.emplace_back("reason", job.is_private ? "private" : job.reason);
  system::log(failed ? system::Level::warning : system::Level::info, "job " + job.state, fields);
  return true;
}

std::optional<db::Job> Queue::lease(const db::Job& seen, const core::RunnerFacts& runner) {
  std::optional<db::Job> leased;
  const auto edit = [&](db::Job& job) {
    if (!is_as_seen(job, seen)) return false;
    job.state = db::state::running;
    job.lease = util::random_secret();
    job.runner_id = runner.id;
    job.runner = runner.name;
    job.started = now_();
    leased = job;
    return true;
  };
  if (change(seen.id, edit) && leased) time_since_contact(*leased, true);
  return leased;
}

bool Queue::is_for(const db::Job& job, const core::RunnerFacts& runner,
                   const std::vector<SeenRunner>& live) const {
  if (job.state != db::state::queued || job.not_before > now_()) return false;
  const auto target = target_of(job);
  return target && target->partition.empty() && should_take(runner, job, {job, *target}, live);
}

// Ends a background job for a waiting job. Little is lost: builds and steps stay in the runner's
// cache.
void Queue::preempt(const db::Job& job, const core::RunnerFacts& runner) {
  const auto live = runners();
  for (const auto& other : db::open_jobs(database_)) {
    // By then, an idle runner would have taken it.
    const bool has_waited =
        now_() - std::max(other.queued, other.not_before) >= config_.service.lease / 4;
    if (other.is_background || !has_waited || !is_for(other, runner, live)) continue;
    const auto reason = fmt::format("it gave way to comparison {}", other.comparison);
    change(job.id, [&](db::Job& running) {
      if (!is_as_seen(running, job)) return false;
      end_attempt(running, {Cause::shutdown, reason}, false);
      return true;
    });
    throw db::Conflict(reason + ".");
  }
}

std::optional<db::Job> Queue::take(const core::RunnerFacts& runner) {
  fleet_.record({runner, now_()});
  const auto live = runners();
  auto jobs = db::open_jobs(database_);
  std::ranges::stable_sort(jobs, {}, &db::Job::is_background);
  for (const auto& job : jobs) {
    if (job.state == db::state::running && job.runner_id == runner.id)
      fail(job, {Cause::infrastructure, fmt::format("the runner {} restarted", job.runner)});
  }
  for (const auto& job : jobs) {
    if (!is_for(job, runner, live)) continue;
    if (auto leased = lease(job, runner)) return leased;
  }
  return std::nullopt;
}

db::Job Queue::take(const core::RunnerFacts& runner, db::Id id) {
  const auto job = db::find_job(database_, id);
  const auto target = job ? target_of(*job) : std::nullopt;
  if (!job || !target) throw db::Conflict("there is no job {} to take.", id);
  // The runner may be asking again because our answer was lost.
  const bool is_its_own = job->state == db::state::running && job->runner_id == runner.id;
  if (job->state != db::state::queued && !is_its_own)
    throw db::Conflict("job {} is {}.", id, job->state);
  if (const Requirements requirements(*job, *target); !requirements.are_met_by(runner)) {
    const auto reason =
        fmt::format("it needs {}, and {} is none", requirements.text(), runner.name);
    if (job->is_in_slurm) fail(*job, {Cause::infrastructure, reason});
    throw db::Conflict("cannot take job {}: {}.", id, reason);
  }
  fleet_.record({runner, now_(), true});
  if (auto leased = lease(*job, runner)) return *leased;
  throw db::Conflict("job {} was just taken.", id);
}

void Queue::heartbeat(db::Id id, const std::string& lease, const core::RunnerFacts& runner,
                      const Activity& activity) {
  auto job = db::find_job(database_, id).value_or(db::Job{});
  require_holder(job, lease);
  fleet_.record({runner, now_(), job.is_in_slurm});
  if (job.is_background && !job.is_in_slurm) preempt(job, runner);
  if (job.state == db::state::queued) {
    change(id, [&](db::Job& revived) {
      require_holder(revived, lease);
      revived.state = db::state::running;
      return true;
    });
  }
  const std::scoped_lock lock(mutex_);
  watches_[id] = {now_(), activity, db::state::running};
}

void Queue::note_contact(const db::Job& job, const std::string& lease) {
  if (job.state != db::state::running || job.lease != lease) return;
  fleet_.note_contact(job.runner_id, now_());
  time_since_contact(job, true);
}

bool Queue::finish(db::Id id, const std::string& lease, const std::string& verdict,
                   const std::string& reason) {
  return change(id, [&](db::Job& job) {
    if (job.state == db::state::done && job.lease == lease) return false;
    require_holder(job, lease);
    if (job.is_in_slurm) fleet_.forget(job.runner_id);
    job.state = db::state::done;
    job.verdict = verdict;
    job.cause.clear();
    job.reason = reason;
    job.finished = now_();
    return true;
  });
}

// With `may_return`, the job's runner may still deliver the report, until another takes the job.
void Queue::end_attempt(db::Job& job, const core::Abandonment& release, bool may_return) const {
  const auto& service = config_.service;
  job.cause = name_of(release.cause);
  job.reason = release.reason;
  job.is_reason_public = release.is_public;
  job.failures += release.cause == Cause::shutdown ? 0 : 1;
  if (!may_return || !job.ticket.empty()) job.lease.clear();
  job.ticket.clear();
  if (release.cause == Cause::shutdown ||
      (release.cause == Cause::infrastructure && job.failures < service.attempts)) {
    job.state = db::state::queued;
    job.queued = job.not_before = now_();
    // What failed may need a moment to come back.
    if (release.cause == Cause::infrastructure && !may_return)
      job.not_before += std::chrono::ceil<db::Time::duration>(service.lease * job.failures / 4);
    return;
  }
  job.state = db::state::not_run;
  job.lease.clear();
  job.finished = now_();
}

void Queue::release(db::Id id, const std::string& lease, const core::Abandonment& release) {
  change(id, [&](db::Job& job) {
    require_holder(job, lease);
    if (release.cause == Cause::shutdown) fleet_.forget(job.runner_id);
    // Slurm's time limit would end each new attempt in the same way.
    const bool counts = release.cause == Cause::shutdown && job.is_in_slurm;
    end_attempt(job, counts ? core::Abandonment{Cause::infrastructure, release.reason} : release,
                false);
    return true;
  });
}

void Queue::fail(const db::Job& seen, const core::Abandonment& release) {
  change(seen.id, [&](db::Job& job) {
    if (!is_as_seen(job, seen)) return false;
    end_attempt(job, release, job.state == db::state::running);
    return true;
  });
}

void Queue::cancel(db::Id comparison) {
  if (const auto verdict = db::cancel(database_, comparison); !verdict.empty())
    metrics_.count_verdict(verdict);
}

util::Seconds Queue::time_since_contact(const db::Job& job, bool is_contact) {
  const std::scoped_lock lock(mutex_);
  auto& watch = watches_[job.id];
  if (watch.state != job.state) watch = {now_(), {}, job.state};
  if (is_contact) watch.since = now_();
  return now_() - watch.since;
}

void Queue::tick() {
  const auto& service = config_.service;
  const auto jobs = db::open_jobs(database_);
  const auto live = runners();
  for (const auto& job : jobs) {
    const auto target = target_of(job);
    if (job.state == db::state::running) {
      if (time_since_contact(job, false) > service.lease)
        fail(job, {Cause::infrastructure, fmt::format("the runner {} was silent for {:g} s",
                                                      job.runner, service.lease.count())});
    } else if (!target) {
      fail(job, {Cause::input, "the operator no longer defines this target"});
    } else if (target->partition.empty()) {
      const Requirements requirements(job, *target);
      const bool is_served = can_be_served(requirements, live);
      if (time_since_contact(job, is_served) > service.runner_wait) {
        fail(job,
             {Cause::no_runner, fmt::format("it needs {}, and none came in {:g} s",
                                            requirements.text(), service.runner_wait.count())});
      }
      show_waiting(job.id,
                   is_served ? "Waiting for its turn" : "Waiting for " + requirements.text());
    }
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(watches_, [&](const auto& entry) {
    return !std::ranges::binary_search(jobs, entry.first, {}, &db::Job::id);
  });
}

void Queue::show_waiting(db::Id id, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  auto& watch = watches_.try_emplace(id, now_(), Activity{}, db::state::queued).first->second;
  if (watch.state == db::state::queued) watch.activity = {text};
}

Activity Queue::activity_of(const db::Job& job) {
  const std::scoped_lock lock(mutex_);
  const auto found = watches_.find(job.id);
  return found != watches_.end() && found->second.state == job.state ? found->second.activity
                                                                     : Activity{};
}

}  // namespace upgate::server
