#pragma once
#include "core/config/config.hpp"
#include "forge/policy/branches.hpp"

// Turns the moves of a pull request into the comparisons to run, and a review without results.
namespace upgate::forge {

// The comparison that one move calls for.
struct PinComparison {
  core::Move move;
  Strings targets;
  std::string obstacle;  // why it is not run
};

struct PendingReview {
  std::vector<PinComparison> comparisons;
  core::Review review;  // an open outcome for each target of each comparison, in order
};

// Makes one comparison for each distinct move. Only a move without an obstacle is looked up in
// `history`. Throws InputError for a target that does not exist.
[[nodiscard]] PendingReview prepare_review(
    const std::vector<core::Move>& moves, const core::Config& config, const Strings& usual_targets,
    const BranchContext& branches, CommitHistory& history,
    const std::function<std::string(const core::Move&)>& obstacle_of);

// The arguments that replace the specs in a reproducer if the move has patches, which only the
// repository holds. Otherwise empty.
[[nodiscard]] Strings reproducer_arguments(const std::string& folder,
                                           const core::Sides<std::string>& commits,
                                           const core::Move& move);

}  // namespace upgate::forge
