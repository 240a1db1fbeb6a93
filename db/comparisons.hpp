#pragma once
#include <optional>

#include "db/records.hpp"

// Stores, finds, cancels and reruns comparisons and searches.
namespace upgate::db {

inline constexpr int most_open_jobs = 1000, most_jobs_of_one = 256;

struct NewComparison {
  std::string baseline, candidate, caller, idempotency_key, submission;
  std::vector<Job> jobs;  // with their target, labels, ISA, privacy and priority
  std::string nightly;    // the repository, if this is its nightly run
  std::string task = "compare";
};

// Stores the comparison and queues its jobs. If the caller used the key before, it returns the
// earlier comparison, or throws Conflict if the submission differs. Throws QueueFull.
[[nodiscard]] Id submit(Database& database, const NewComparison& comparison);

[[nodiscard]] std::optional<Comparison> find_comparison(Database& database, Id id);
[[nodiscard]] std::string submission_of(Database& database, Id id);

// An empty field matches everything.
struct Filter {
  std::string state, verdict, baseline, candidate, target;
  Id before = std::numeric_limits<Id>::max();
  int limit = 0;
  bool is_search = false;  // true: only searches; false: only comparisons
};
// Newest first.
[[nodiscard]] std::vector<Comparison> list_comparisons(Database& database, const Filter& filter);

// The newest hundred candidates whose last nightly run for that repository passed.
[[nodiscard]] Strings passed_nightly(Database& database, const std::string& repository);
// The state of the repository's nightly, as JSON that only the server reads; empty at first.
[[nodiscard]] std::string nightly_state(Database& database, const std::string& repository);
void put_nightly_state(Database& database, const std::string& repository, const std::string& state);

// Cancels the open jobs. Returns the verdict; empty for a search, or if no job was open.
std::string cancel(Database& database, Id id);
// Each job replaces the current job of its target, whose report is kept. Throws Conflict if that
// job is still open, and QueueFull.
void rerun(Database& database, Id id, const std::vector<Job>& jobs, const std::string& caller);

}  // namespace upgate::db
