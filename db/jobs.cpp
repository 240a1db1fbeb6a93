#include "db/jobs.hpp"

#include "db/rows.hpp"

namespace upgate::db {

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
      "not_before = ?, started = ?, finished = ? WHERE id = ?",
      job.state, job.verdict, job.cause, job.reason, job.failures, job.lease, job.runner_id,
      job.runner, job.ticket, job.slurm_id, job.is_in_slurm, job.queued, job.not_before,
      job.started, job.finished, id);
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
