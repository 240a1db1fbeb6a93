#include "db/jobs.hpp"

#include <algorithm>

#include "db/transaction.hpp"

namespace upgate::db {

const std::string select_jobs =
    "SELECT id, comparison, target, labels, isa, is_private, is_current, state, verdict, cause, "
    "reason, failures, lease, runner_id, runner, ticket, slurm_id, is_in_slurm, queued, "
    "not_before, started, finished, is_search, is_background, caller, created, is_reason_public "
    "FROM jobs ";

namespace {

// Makes a target's last finished job current again if its rerun was cancelled, or if the rerun
// could not run and would hide a failure. Returns the current jobs.
std::vector<Job> restore_earlier_jobs(Transaction& transaction, Id comparison) {
  auto jobs =
      transaction.all<Job>(select_jobs + "WHERE comparison = ? ORDER BY id DESC", comparison);
  for (auto& job : jobs) {
    if (!job.is_current || job.is_open() || job.state == state::done) continue;
    const auto last = std::ranges::find_if(jobs, [&](const Job& earlier) {
      return earlier.target == job.target && earlier.state == state::done;
    });
    if (last == jobs.end() || (job.state != state::cancelled && last->verdict != "fail")) continue;
    transaction.run("UPDATE jobs SET is_current = 0 WHERE id = ?", job.id);
    transaction.run("UPDATE jobs SET is_current = 1 WHERE id = ?", last->id);
    job.is_current = false;
    last->is_current = true;
  }
  return util::filter(std::move(jobs), &Job::is_current);
}

}  // namespace

std::string update_comparison(Transaction& transaction, Id comparison) {
  const auto jobs = restore_earlier_jobs(transaction, comparison);
  const auto in_state = [&](const char* name) {
    return std::ranges::count(jobs, name, &Job::state);
  };
  const auto with_verdict = [&](const char* name) {
    return std::ranges::count(jobs, name, &Job::verdict);
  };
  const bool is_open = std::ranges::any_of(jobs, &Job::is_open);
  const auto* state = in_state(state::queued) == std::ssize(jobs) ? state::queued
                      : is_open                                   ? state::running
                      : in_state(state::cancelled) > 0            ? state::cancelled
                                                                  : state::done;
  // A job that never ran has no verdict, and so keeps the whole from passing.
  const auto* verdict = is_open                                    ? ""
                        : with_verdict("fail") > 0                 ? "fail"
                        : with_verdict("pass") == std::ssize(jobs) ? "pass"
                                                                   : "undecided";
  transaction.run("UPDATE comparisons SET state = ?, verdict = ?, finished = ? WHERE id = ?", state,
                  verdict, is_open ? Time{} : now(), comparison);
  return std::ranges::any_of(jobs, &Job::is_search) ? "" : verdict;
}

std::optional<Job> find_job(Database& database, Id id) {
  return read(database).first<Job>(select_jobs + "WHERE id = ?", id);
}

std::optional<Job> find_job_by_ticket(Database& database, const std::string& ticket) {
  return read(database).first<Job>(select_jobs + "WHERE ticket = ? AND ticket != ''", ticket);
}

std::vector<Job> open_jobs(Database& database) {
  return read(database).all<Job>(select_jobs + "WHERE finished = 0 ORDER BY id");
}

std::vector<Job> jobs_in_slurm(Database& database) {
  return read(database).all<Job>(select_jobs + "WHERE is_in_slurm ORDER BY id");
}

std::optional<JobChange> change_job(Database& database, Id id,
                                    const std::function<bool(Job&)>& edit) {
  Transaction transaction(database, Transaction::writing);
  const auto found = transaction.first<Job>(select_jobs + "WHERE id = ?", id);
  if (!found) return std::nullopt;
  JobChange changed{*found, *found};
  auto& job = changed.after;
  if (!edit(job)) return std::nullopt;
  transaction.run(
      "UPDATE jobs SET state = ?, verdict = ?, cause = ?, reason = ?, failures = ?, lease = ?, "
      "runner_id = ?, runner = ?, ticket = ?, slurm_id = ?, is_in_slurm = ?, queued = ?, "
      "not_before = ?, started = ?, finished = ?, is_reason_public = ? WHERE id = ?",
      job.state, job.verdict, job.cause, job.reason, job.failures, job.lease, job.runner_id,
      job.runner, job.ticket, job.slurm_id, job.is_in_slurm, job.queued, job.not_before,
      job.started, job.finished, job.is_reason_public, id);
  if (job.lease != found->lease)
    transaction.run("DELETE FROM files WHERE job = ? AND is_report", id);
  if (job.state != found->state) changed.verdict = update_comparison(transaction, job.comparison);
  transaction.commit();
  return changed;
}

void put_speedups(Database& database, const Speedups& speedups) {
  Transaction transaction(database, Transaction::writing);
  for (const auto& [target, workload, speedup] : speedups)
    transaction.run("REPLACE INTO latest_speedups VALUES (?, ?, ?)", target, workload, speedup);
  transaction.commit();
}

Speedups latest_speedups(Database& database) {
  return read(database).all<LatestSpeedup>(
      "SELECT target, workload, speedup FROM latest_speedups ORDER BY 1, 2");
}

}  // namespace upgate::db
