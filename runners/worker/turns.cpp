#include "runners/worker/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "util/aliases.hpp"

namespace upgate::runners {
namespace {

// Short, so that most blocks escape the interruptions of the host.
constexpr util::Nanoseconds block_length = 250us;
// A turn starts with cold caches and sleeping threads. That no longer shows in an iteration
// longer than this, so its turn has a single block.
constexpr util::Nanoseconds longest_repeated = 5ms;
// For a longer iteration, the budget is better spent on more launches than on more rounds.
constexpr util::Nanoseconds longest_with_many_rounds = 250ms;
// Rounds go on until they have taken this many times as long as their preparation, up to a limit:
// a small effect needs many pairs more than it needs long pairs.
constexpr double rounds_to_preparation = 2.7;
constexpr util::Nanoseconds longest_rounds = 1s;
constexpr int most_rounds = 24;

// The host's speed drifts within a pass, but hardly between two turns of this length.
constexpr util::Nanoseconds usual_turn = 2500us;
// The same two limits for the runs of a pass.
constexpr double runs_to_preparation = 12;
constexpr util::Nanoseconds longest_runs = 3s;
// The slowest run does not count, and that is mostly the first.
constexpr std::size_t fewest_runs = 3;

}  // namespace

BlockPlan plan_blocks(const core::Sides<util::Nanoseconds>& time, util::Nanoseconds preparation) {
  const auto [shorter, longer] = std::minmax(time.baseline, time.candidate);
  BlockPlan plan{.blocks = longer > longest_repeated ? 1 : longer > block_length ? 3 : 4};
  util::Nanoseconds round{};
  for (const auto which : core::both) {
    // Sides of similar speed run the same count, so that a block's overhead cancels out.
    const auto basis = longer > 4 * shorter ? time[which] : shorter;
    plan.iterations[which] = std::llround(std::ceil(block_length / basis));
    round += plan.blocks * plan.iterations[which] * time[which];
  }
  const double fewest = longer > longest_with_many_rounds ? 2 : plan.blocks == 1 ? 4 : 6;
  const auto wanted =
      std::min<util::Nanoseconds>(rounds_to_preparation * preparation, longest_rounds);
  const double rounds = std::clamp<double>(wanted / round, fewest, most_rounds);
  plan.rounds = 2 * static_cast<int>(std::lround(rounds / 2));
  return plan;
}

// A turn's first layer pays for waking the threads and for its cold inputs. So a turn starts only
// at a heavy layer, where that hardly shows, and at other layers in each run.
std::vector<int> cut_into_turns(std::span<const util::Nanoseconds> layers, std::mt19937& random) {
  const auto heavy = std::reduce(layers.begin(), layers.end()) / (2 * layers.size());
  std::vector<int> turns;
  util::Nanoseconds left{};
  for (const auto time : layers) {
    if (turns.empty() || (left.count() <= 0 && time >= heavy)) {
      turns.push_back(0);
      left = usual_turn * std::uniform_real_distribution(0.5, 1.5)(random);
    }
    ++turns.back();
    left -= time;
  }
  return turns;
}

bool runs_again(std::size_t runs, util::Nanoseconds spent, util::Nanoseconds preparation,
                util::Nanoseconds longest) {
  return runs < fewest_runs ||
         spent < std::min({runs_to_preparation * preparation, longest_runs, longest});
}

}  // namespace upgate::runners
