#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "core/versions/pin.hpp"
#include "forge/policy/commit_history.hpp"

// The branch policy: which moves of a pin a branch accepts.
namespace upgate::forge {

// What the policy needs to know of a pull request's repository. The functions may throw GitError.
struct BranchContext {
  std::string base, main_branch;
  std::function<std::vector<core::Pin>()> pins_on_main;
  // The candidates whose latest nightly run passed. Not set where there is no server.
  std::function<Strings()> passed_nightly;
};

[[nodiscard]] bool is_release_branch(const core::Branches& policy, const BranchContext& branches);

// The move must have no obstacle. A rule that cannot be checked gives a remark that says so.
[[nodiscard]] std::vector<core::Remark> check_branch_policy(const core::Move& move,
                                                            const core::Branches& policy,
                                                            const BranchContext& branches,
                                                            CommitHistory& history);

// The move as a review shows it. A pin that names a commit also gets that commit's tag.
[[nodiscard]] core::Upgrade upgrade_of(const core::Move& move, CommitHistory* history);

}  // namespace upgate::forge
