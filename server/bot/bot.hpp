#pragma once
#include <stop_token>

#include "db/outbox.hpp"
#include "server/http/router.hpp"
#include "server/secrets.hpp"

namespace upgate::server {

// Handles GitHub's deliveries, follows the comparisons that they start, and sends the outbox. All
// requests to GitHub are made one after another, on the thread that calls `tick`.
class Bot {
 public:
  // Throws InputError if a secret is missing or unusable.
  Bot(const Context& context, const core::GitHub& settings);

  // Does what is due. Call it often.
  void tick(const std::stop_token& stop);

 private:
  void watch_jobs();
  // Returns whether a message was due.
  bool process_next(db::Box box);
  void handle(const db::Message& delivery);
  void send(const db::Message& update);

  const Context& context_;
  const core::GitHub& settings_;
  forge::GitHubClient github_;
  std::map<db::PullId, std::vector<db::Id>> comparisons_;  // only a PullSync changes them
  std::map<db::PullId, std::string> ended_jobs_;           // the jobs' states when last checked
  db::Time last_sweep_;
};

}  // namespace upgate::server
