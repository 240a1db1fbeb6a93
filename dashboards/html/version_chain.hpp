#pragma once
#include <span>

#include "core/report/history.hpp"

// Puts the versions that one machine has timed on one scale. Their times cannot do that: from hour
// to hour those drift by more than most upgrades change. Paired speedups can.
namespace upgate::dashboards {

struct PlacedBuild {
  const core::Build* build;  // it points into the entries
  double speedup = 1;        // over the first
  core::Interval interval{1, 1};
  int steps = 0;  // how many comparisons lie between the two
};

// The builds that comparisons link to the newest, at most 30, by their version numbers. Each is
// reached from the first by the chain of comparisons whose intervals add up to the least. The
// entries are newest first.
[[nodiscard]] std::vector<PlacedBuild> place_builds(
    std::span<const core::HistoryEntry* const> entries);

}  // namespace upgate::dashboards
