#pragma once
#include <span>

#include "core/report/history.hpp"

// Puts the versions that one machine has timed on one scale, by chaining paired speedups. Absolute
// times would not do: from hour to hour they drift by more than most upgrades change them.
namespace upgate::dashboards {

struct PlacedBuild {
  const core::Build* build;  // points into the entries
  double speedup = 1;        // over the first build
  core::Interval interval{1, 1};
  int steps = 0;  // the number of comparisons in the chain from the first build
};

// Returns the largest set of builds that comparisons link, among the 30 that were timed last,
// sorted by version number. Each is reached from the first by the chain of comparisons whose
// intervals add up to the least. `entries` must be newest first.
[[nodiscard]] std::vector<PlacedBuild> place_builds(
    std::span<const core::HistoryEntry* const> entries);

}  // namespace upgate::dashboards
