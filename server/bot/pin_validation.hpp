#pragma once
#include "server/bot/pull_state.hpp"
#include "server/http/router.hpp"

namespace upgate::server {

struct Trigger {
  forge::PullRequest pull;
  std::vector<std::string> approved;  // pins that need not be on the allow-list
  std::string key;                    // the same one again starts nothing twice
  bool will_retry = true;             // a GitError is thrown, where it would be the problem
};

// Finds the pins that a pull request moves, holds them against the branch policy, and submits their
// comparisons. All configuration is the base branch's. Throws Outage, Denial and QueueFull.
[[nodiscard]] Validation start_validation(const Context& context, forge::GitHubClient& github,
                                          const Trigger& trigger);

}  // namespace upgate::server
