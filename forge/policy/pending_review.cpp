#include "forge/policy/pending_review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "util/text.hpp"

namespace upgate::forge {
namespace {

// Several scripts may name one version.
std::vector<core::Move> distinct_moves(const std::vector<core::Move>& moves) {
  std::set<std::string> seen;
  return util::filter(moves, [&](const core::Move& move) {
    const auto& pin = move.candidate;
    return seen.insert(digest_of(move) + pin.architecture + util::join(pin.targets, " ")).second;
  });
}

// A job is named for its target, and also for its pin if several pins share the target.
void add_outcomes(PendingReview& pending) {
  std::multiset<std::string> targets;
  for (const auto& comparison : pending.comparisons)
    targets.insert(comparison.targets.begin(), comparison.targets.end());
  std::multiset<std::string> names;
  for (const auto& [move, own_targets, obstacle] : pending.comparisons) {
    auto pin = util::lower(move.candidate.name.substr(0, 40));
    std::erase_if(pin, [](char letter) { return !util::is_word({&letter, 1}, "_-."); });
    for (const auto& target : own_targets) {
      auto name = targets.count(target) == 1 ? target : fmt::format("{}/{}", target, pin);
      if (const auto count = names.count(*names.insert(name)); count > 1)
        name += fmt::format("-{}", count);
      pending.review.outcomes.push_back(
          {.name = name, .target = target, .obstacle = obstacle, .pin = digest_of(move)});
    }
  }
}

}  // namespace

PendingReview prepare_review(const std::vector<core::Move>& moves, const core::Config& config,
                             const Strings& usual_targets, const BranchContext& branches,
                             CommitHistory& history,
                             const std::function<std::string(const core::Move&)>& obstacle_of) {
  PendingReview pending{.review = {.base = branches.base}};
  auto& review = pending.review;
  if (is_release_branch(config.branches, branches)) review.api_changes = config.branches.not_a_fix;
  for (const auto& move : distinct_moves(moves)) {
    const auto& pin = move.candidate;
    const auto& comparison = pending.comparisons.emplace_back(
        move, core::targets_for(move, usual_targets, config.targets), obstacle_of(move));
    review.subjects.push_back(upgrade_of(move, comparison.obstacle.empty() ? &history : nullptr));
    if (!comparison.obstacle.empty()) continue;
    util::append(review.remarks, check_branch_policy(move, config.branches, branches, history));
    for (const auto& step : pin.unapplied)
      review.not_tested.push_back(
          {fmt::format("{} with {}", pin.name, step),
           "upgate runs no command of a build file. Name the patches in a [[pin]]"});
  }
  add_outcomes(pending);
  return pending;
}

Strings reproducer_arguments(const std::string& folder, const core::Sides<std::string>& commits,
                             const core::Move& move) {
  if (std::ranges::all_of(core::both, [&](core::Which which) {
        return move[which].patches.of_onednn.empty() && move[which].patches.of_acl.empty();
      }))
    return {};
  const auto base = util::short_commit(commits.baseline);
  const auto head = util::short_commit(commits.candidate);
  return {"--repo", folder, base, head, "--pin", move.candidate.name};
}

}  // namespace upgate::forge
