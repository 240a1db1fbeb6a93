#pragma once
#include "analysis/verdict/review.hpp"
#include "db/pulls.hpp"
#include "forge/github/pull_request.hpp"

// What the server stores of a pull request. Fields may be added, and old JSON must still be read.
namespace upgate::server {

// What was started for one commit.
struct Validation {
  core::Review review;              // without reports
  std::vector<db::Id> comparisons;  // one for each outcome; 0 where none was started
  Strings held;                     // the pins that wait for someone with write permission
  bool may_recover = false;         // the review's problem may go away by itself
  bool has_lost_pin = false;        // the review's problem is that the pin is gone
  // From the base branch.
  Strings labels, author_labels;
  bool always_reports = false;
};

// What the pull request will show once the outbox is empty.
struct PullDisplay {
  std::string head;
  std::map<std::string, forge::Update> statuses;  // by context
  std::string comment;                            // the comment's digest; empty if there is none
  std::string label;
  std::string verdict;  // the last verdict that subscribers were notified of
};

// A bisection of one of the current validation's outcomes.
struct PullBisection {
  std::string job;
  db::Id search = 0;
};

// A merge queue's commit for the pull request, while it waits for a status.
struct QueueEntry {
  std::string commit;
  Strings pins;         // the digests of the moves that it makes
  std::string problem;  // why they are not known
};

struct PullState {
  std::string title, author;
  bool is_open = false;
  Strings approved;  // pins
  std::vector<analysis::Waiver> waivers;
  // When those without write permission made the bot write, in milliseconds.
  std::vector<std::int64_t> writes_for_author, writes_for_others;
  PullDisplay shown;
  std::vector<PullBisection> pursuits;
  QueueEntry queued;

  // The waivers that were given on this push, or before it.
  [[nodiscard]] std::vector<analysis::Waiver> waivers_for(const db::Validation& push) const;
};

[[nodiscard]] std::string to_json(const Validation& validation);
[[nodiscard]] std::string to_json(const PullState& state);
[[nodiscard]] Validation parse_validation(std::string_view text);
[[nodiscard]] PullState parse_pull_state(std::string_view text);

// The current job of each outcome; its id is 0 where there is none.
[[nodiscard]] std::vector<db::Job> jobs_of(db::Database& database, const Validation& validation);

// The current job of each bisection.
[[nodiscard]] std::vector<db::Job> jobs_of(db::Database& database,
                                           const std::vector<PullBisection>& bisections);

// The validation that a report's key leads to. Throws HttpError.
[[nodiscard]] std::pair<db::Validation, PullState> validation_at(db::Database& database,
                                                                 const std::string& key);

// How much of a report is read. An overview has each case's statuses and speed, and is quick.
enum class Extent { overview, whole };

// Gives the outcome the job's report, or the reason why the job has none.
void load_outcome(core::Outcome& outcome, const db::Job& job, db::Database& database, Extent extent,
                  bool with_private);

// The validation's review, judged on the public reports that have arrived.
[[nodiscard]] core::Review review_of(db::Database& database, const Validation& validation,
                                     const std::vector<analysis::Waiver>& waivers,
                                     Extent extent = Extent::overview);

}  // namespace upgate::server
