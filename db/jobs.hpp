#pragma once
#include <functional>
#include <optional>

#include "db/records.hpp"

// Finds and edits jobs, and stores the latest speedups for the metrics.
namespace upgate::db {

[[nodiscard]] std::optional<Job> find_job(Database& database, Id id);
[[nodiscard]] std::optional<Job> find_job_by_ticket(Database& database, const std::string& ticket);
// Oldest first.
[[nodiscard]] std::vector<Job> open_jobs(Database& database);
[[nodiscard]] std::vector<Job> jobs_in_slurm(Database& database);

struct JobChange {
  Job before, after;
  std::string verdict;  // the comparison's, if this change ended it
};

// Reads and edits the job in one transaction, and updates its comparison. If `edit` returns false,
// nothing changes. A new lease deletes the reports that were sent under the old lease.
std::optional<JobChange> change_job(Database& database, Id id,
                                    const std::function<bool(Job&)>& edit);

struct LatestSpeedup {
  std::string target, workload;
  double speedup = 0;
};
using Speedups = std::vector<LatestSpeedup>;
void put_speedups(Database& database, const Speedups& speedups);
[[nodiscard]] Speedups latest_speedups(Database& database);

// For this folder's queries.
class Transaction;
extern const std::string select_jobs;  // its columns are in the order of Job's members

// Derives the comparison's state and verdict from its current jobs. A rerun that ended without a
// report may first yield to the job before it. Returns the verdict; empty while the comparison is
// open, and for a search.
std::string update_comparison(Transaction& transaction, Id comparison);

}  // namespace upgate::db
