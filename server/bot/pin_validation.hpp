#pragma once
#include "server/bot/pull_state.hpp"
#include "server/http/router.hpp"

// Starts the validation of a pull request's head commit.
namespace upgate::server {

struct Trigger {
  forge::PullRequest pull;
  std::vector<std::string> approved;  // pins that need not be on the allow-list
  std::string key;                    // the same key never starts a comparison twice
  bool will_retry = true;             // if false, a GitError or Denial becomes the problem
};

// Finds the pins that a pull request moves, checks them against the branch policy, and submits
// their comparisons. All configuration is the base branch's. Throws Outage, Denial and QueueFull.
[[nodiscard]] Validation start_validation(const Context& context, forge::GitHubClient& github,
                                          const Trigger& trigger);

}  // namespace upgate::server
