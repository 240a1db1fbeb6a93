#pragma once
#include <algorithm>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "util/error.hpp"

// The stored form of comparisons and jobs. States, verdicts and causes are the API's words; a time
// of 0 and an empty text mean "none yet".
namespace upgate::db {

namespace state {
inline constexpr auto queued = "queued", running = "running", done = "done";
inline constexpr auto cancelled = "cancelled";
inline constexpr auto not_run = "not-run";  // only a job
}  // namespace state

// A comparison on one target.
struct Job {
  Id id = 0, comparison = 0;
  std::string target;
  Strings labels;  // that its workloads need
  std::string isa;
  bool is_private = false;  // its logs and errors may reveal a private workload
  bool is_current = true;   // false while another job of its target counts instead
  std::string state, verdict;
  std::string cause;  // set if `reason` comes from an error, not from a report
  std::string reason;
  int failures = 0;
  std::string lease;  // only the lease's holder may write to the job
  std::string runner_id, runner;
  std::string ticket;  // the digest of the token that Slurm's runner got
  std::string slurm_id;
  bool is_in_slurm = false;
  Time queued, not_before, started, finished;
  bool is_search = false;
  bool is_background = false;  // all other jobs go first
  std::string caller;          // who asked for it; empty for some old reruns
  Time created;
  bool is_reason_public = false;  // `reason` cannot quote a private workload

  [[nodiscard]] bool is_open() const { return finished == Time{}; }
};

// A search is stored as a comparison of its first and its last version.
struct Comparison {
  Id id = 0;
  std::string state, verdict, baseline, candidate, caller;
  Time created, finished;
  std::string task;
  std::vector<Job> jobs;  // oldest first

  // Only for a search, which has one target.
  [[nodiscard]] const Job& current_job() const {
    return *std::ranges::find_if(jobs, &Job::is_current);
  }
  [[nodiscard]] bool is_search() const { return task != "compare"; }
  [[nodiscard]] bool is_open() const { return finished == Time{}; }
};

// The stored state does not allow the operation. Nothing was changed.
struct Conflict : util::Error {
  using Error::Error;
};

struct QueueFull : util::Error {
  using Error::Error;
};

}  // namespace upgate::db
