#pragma once
#include <functional>
#include <map>
#include <optional>

#include "db/records.hpp"

namespace upgate::db {

[[nodiscard]] std::optional<Job> find_job(Database& database, Id id);
[[nodiscard]] std::optional<Job> find_job_by_ticket(Database& database, const std::string& ticket);
// Oldest first.
[[nodiscard]] std::vector<Job> open_jobs(Database& database);
[[nodiscard]] std::vector<Job> jobs_in_slurm(Database& database);

struct JobChange {
  Job before, after;
  std::string verdict;  // of the comparison, if this ended it
};

// Edits the job as it is inside the transaction, and brings its comparison up to date. If `edit`
// returns false, nothing changes. A new lease drops the reports that came under the old one.
std::optional<JobChange> change_job(Database& database, Id id,
                                    const std::function<bool(Job&)>& edit);

// By target and workload.
using Speedups = std::map<std::pair<std::string, std::string>, double>;
void put_speedups(Database& database, const Speedups& speedups);
[[nodiscard]] Speedups latest_speedups(Database& database);

}  // namespace upgate::db
