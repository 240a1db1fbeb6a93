#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "core/versions/pin.hpp"
#include "forge/policy/commit_history.hpp"

namespace upgate::forge {

// What the branch policy may ask about a pull request's repository. Each may throw GitError.
struct BranchContext {
  std::string base, main_branch;
  std::function<std::vector<core::Pin>()> pins_on_main;
  // The candidates whose latest nightly run passed. Not set where there is no server.
  std::function<std::vector<std::string>()> passed_nightly;
};

[[nodiscard]] bool is_release_branch(const core::Branches& policy, const BranchContext& branches);

// For a move without an obstacle. A rule that cannot be checked says so.
[[nodiscard]] std::vector<core::Remark> check_branch_policy(const core::Move& move,
                                                            const core::Branches& policy,
                                                            const BranchContext& branches,
                                                            CommitHistory& history);

// With the tag that it stands at, where the pin names a commit.
[[nodiscard]] core::Upgrade upgrade_of(const core::Move& move, CommitHistory* history);

}  // namespace upgate::forge
