#pragma once
#include "core/config/config.hpp"
#include "forge/policy/branches.hpp"

namespace upgate::forge {

// The comparison that one move calls for.
struct PinComparison {
  core::Move move;
  std::vector<std::string> targets;
  std::string obstacle;  // why it is not run
};

struct PendingReview {
  std::vector<PinComparison> comparisons;
  core::Review review;  // with an open outcome for each target of each trial, in their order
};

// One trial for each distinct move. Only a move without an obstacle is looked up in `history`.
// Throws InputError for a target that does not exist.
[[nodiscard]] PendingReview prepare_review(
    const std::vector<core::Move>& moves, const core::Config& config,
    const std::vector<std::string>& usual_targets, const BranchContext& branches,
    CommitHistory& history, const std::function<std::string(const core::Move&)>& obstacle_of);

// What a reproducer has in place of the specs, where only the repository has the patches; else
// nothing.
[[nodiscard]] std::vector<std::string> reproducer_arguments(const std::string& folder,
                                                            const core::Sides<std::string>& commits,
                                                            const core::Move& move);

}  // namespace upgate::forge
