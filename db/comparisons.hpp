#pragma once
#include <optional>

#include "db/records.hpp"

namespace upgate::db {

inline constexpr int most_open_jobs = 1000, most_jobs_of_one = 256;

struct NewComparison {
  std::string baseline, candidate, caller, idempotency_key, submission;
  std::vector<Job> jobs;  // with their target, labels, ISA, privacy and priority
  std::string nightly;    // the repository that it is a nightly run of
  std::string task = "compare";
};

// Where the caller used the key before, returns that comparison and stores nothing, or throws
// Conflict if it was for another submission. Throws QueueFull.
[[nodiscard]] Id submit(Database& database, const NewComparison& comparison);

[[nodiscard]] std::optional<Comparison> find_comparison(Database& database, Id id);
[[nodiscard]] std::string submission_of(Database& database, Id id);

// What is left empty matches all.
struct Filter {
  std::string state, verdict, baseline, candidate, target;
  Id before = std::numeric_limits<Id>::max();
  int limit = 0;
  bool is_search = false;  // then it lists only searches, and else none
};
// Newest first.
[[nodiscard]] std::vector<Comparison> list_comparisons(Database& database, const Filter& filter);

// The candidates whose last nightly run of that repository passed, the newest hundred.
[[nodiscard]] std::vector<std::string> passed_nightly(Database& database,
                                                      const std::string& repository);

// Ends its open jobs. Returns its verdict; empty if it had ended before, or is a search.
std::string cancel(Database& database, Id id);
// The jobs take the places of those with their targets, whose reports stay. Throws Conflict if one
// of those is open, and QueueFull.
void rerun(Database& database, Id id, const std::vector<Job>& jobs);

}  // namespace upgate::db
