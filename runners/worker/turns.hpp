#pragma once
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "core/sides.hpp"
#include "util/time.hpp"

// Plans the turns that the two sides take in one pair of launches.
namespace upgate::runners {

// The blocks of one case in one pair of launches.
struct BlockPlan {
  int rounds = 0;  // even; in each, each side has one turn
  int blocks = 1;  // in a turn
  core::Sides<std::int64_t> iterations;
};

// `time` is that of one iteration on each side. `preparation` is how long both took to get ready.
[[nodiscard]] BlockPlan plan_blocks(const core::Sides<util::Nanoseconds>& time,
                                    util::Nanoseconds preparation = {});

// Cuts one run of a pass into turns, given each layer's time. Returns how many layers each has.
[[nodiscard]] std::vector<int> cut_into_turns(std::span<const util::Nanoseconds> layers,
                                              std::mt19937& random);

// Whether a pass runs once more, after `runs` runs that took `spent`. It gets its fewest runs even
// if they take more than `longest`.
[[nodiscard]] bool runs_again(std::size_t runs, util::Nanoseconds spent,
                              util::Nanoseconds preparation, util::Nanoseconds longest);

}  // namespace upgate::runners
