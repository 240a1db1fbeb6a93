#pragma once
#include "forge/github/webhook.hpp"
#include "server/bot/pull_state.hpp"
#include "server/http/router.hpp"

// The steps that bring a pull request up to date.
namespace upgate::server {

struct Trigger {
  forge::PullRequest pull;
  Strings approved;        // pins that need not be on the allow-list
  std::string key;         // the same key never starts a comparison twice
  bool will_retry = true;  // if false, a GitError or Denial becomes the problem
};

// Finds the pins that a pull request moves, checks them against the branch policy, and submits
// their comparisons. All configuration is the base branch's. Throws Outage, Denial and QueueFull.
[[nodiscard]] Validation start_validation(const Context& context, forge::GitHubClient& github,
                                          const Trigger& trigger);

// The updates that make a pull request show this review. Changes `shown` to match. A pull request
// that `is_abandoned` gets no new comment.
[[nodiscard]] std::vector<forge::Update> updates_for(const core::Review& review,
                                                     const Validation& validation,
                                                     bool is_abandoned, PullDisplay& shown);

// Finds the pins that a merge queue's commit moves. Throws as start_validation does.
[[nodiscard]] QueueEntry read_queue_entry(const Context& context, forge::GitHubClient& github,
                                          const Trigger& trigger,
                                          const core::Sides<std::string>& commits);

// The statuses of the queue's commit: the pull request's own if the commit moves the same pins.
// Forgets the entry once they are final.
[[nodiscard]] std::vector<forge::Update> queue_updates(const core::Review& review,
                                                       const PullDisplay& shown, QueueEntry& entry);

// Brings a pull request up to date for one delivery. Nothing is stored or sent before `commit`, and
// changes to the queue are safe to repeat, so a sync that throws can be retried.
class PullSync {
 public:
  // Reads the pull request as it is now.
  PullSync(const Context& context, forge::GitHubClient& github, db::Message delivery);

  // Starts a validation, unless the head has one. It supersedes the previous validation.
  void validate_if_stale();
  // Notes the commit that a merge queue has made of the pull request.
  void enter_queue(const forge::Event& event);
  // Approves the pins that were waiting when the delivery came.
  void approve();
  void validate();
  void cancel();
  // Call it after a cancel. If an earlier validation of the same commit failed, that failure counts
  // again. A cancelled rerun of single jobs stays in one comparison, and the database restores it.
  void restore_failures();
  // The waiver applies from the current push on.
  void waive(analysis::Waiver waiver);
  // Takes the outcomes' indexes in the review. Jobs that are still open stay as they are.
  void rerun(const std::vector<std::size_t>& outcomes, const std::string& caller);
  // Starts a bisection for each outcome that bisection_of gives one for. Returns whether any did.
  bool bisect(const Strings& ids);
  void send(forge::Update update) { updates_.push_back(std::move(update)); }
  void commit();

  [[nodiscard]] core::Review review() const;
  // Whether a comparison or a bisection is open.
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] bool is_bisecting() const;

  forge::PullRequest pull;
  PullState state;
  Validation validation;  // its commit is empty if there is no validation

 private:
  // Gives `validation` a new record, with a report key of its own, for `commit` to store.
  void renew_record();

  const Context& context_;
  forge::GitHubClient& github_;
  db::Message delivery_;
  db::Validation stored_;
  Strings held_before_;
  std::vector<forge::Update> updates_;
};

// Runs the comment's commands, as far as the commenter has permission, and replies where needed.
void run_commands(const forge::Event& event, const std::string& bot_name,
                  forge::GitHubClient& github, PullSync& sync);

}  // namespace upgate::server
