#pragma once
#include "forge/github/webhook.hpp"
#include "server/bot/pin_validation.hpp"

namespace upgate::server {

// One look at a pull request, for one delivery. Nothing of it is stored or sent before `end`, and
// what it does to the queue may be done twice, so a visit that throws can be made again.
class PullSync {
 public:
  // Reads the pull request as it is now.
  PullSync(const Context& context, forge::GitHubClient& github, db::Message delivery,
           std::string public_url);

  // Starts a validation, unless the head has one. It supersedes the last.
  void validate_if_stale();
  // Approves the pins that were waiting when the delivery came.
  void approve();
  void validate();
  void cancel();
  // After a cancel: where the same commit had failed before it was validated anew, that stands.
  void restore_failures();
  // From the current push on.
  void waive(analysis::Waiver waiver);
  // By their places in the review. Those that are open stay as they are.
  void rerun(const std::vector<std::size_t>& outcomes);
  // Starts one for each outcome that has something to follow; see bisection_of. Returns whether any
  // had.
  bool bisect(const std::vector<std::string>& ids);
  void send(forge::Update update) { updates_.push_back(std::move(update)); }
  void commit();

  [[nodiscard]] core::Review review() const;
  // A comparison or a bisection.
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] bool is_bisecting() const;

  forge::PullRequest pull;
  PullState state;
  Validation validation;  // without a commit if there is none

 private:
  // Makes `validation` the current one, with a report of its own.
  void renew_record();

  const Context& context_;
  forge::GitHubClient& github_;
  db::Message delivery_;
  std::string public_url_;
  db::Validation stored_;
  std::vector<std::string> held_before_;
  std::vector<forge::Update> updates_;
};

// Does what the comment's commands ask, as far as its author may, and replies where that needs
// words.
void run_commands(const forge::Event& event, const std::string& bot_name,
                  forge::GitHubClient& github, PullSync& sync);

}  // namespace upgate::server
