#include "dashboards/html/version_chain.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/versions/release.hpp"
#include "util/ranges.hpp"

namespace upgate::dashboards {
namespace {

// One or more comparisons in a row. The speedup and its radius are logarithms, so they add up.
struct Chain {
  double speedup = 0, radius = INFINITY;
  int steps = 0;
};

struct ComparisonGraph {
  std::vector<const core::Build*> builds;                       // most recently timed first
  std::map<std::pair<std::size_t, std::size_t>, Chain> chains;  // each pair's best comparison

  explicit ComparisonGraph(std::span<const core::HistoryEntry* const> entries) {
    constexpr std::size_t most_builds = 30;
    const auto place_of = [&](const core::Build& build) {
      const auto found = std::ranges::find_if(builds, [&](auto* each) { return *each == build; });
      const std::size_t place = found - builds.begin();
      if (place == builds.size() && place < most_builds) builds.push_back(&build);
      return place;
    };
    for (const auto* entry : entries) {
      const auto& speed = entry->point.speed;
      if (!speed.speedup || !speed.interval) continue;
      const auto to = place_of(entry->run.builds.candidate);
      const auto from = place_of(entry->run.builds.baseline);
      const Chain chain{std::log(*speed.speedup),
                        std::log(speed.interval->high / speed.interval->low) / 2, 1};
      if (std::max(from, to) == most_builds || chain.radius >= chains[{from, to}].radius) continue;
      chains[{from, to}] = chain;
      chains[{to, from}] = {-chain.speedup, chain.radius, 1};
    }
  }

  // Bellman and Ford's shortest paths. A build that cannot be reached keeps an infinite radius.
  [[nodiscard]] std::vector<Chain> chains_from(std::size_t start) const {
    std::vector<Chain> best(builds.size());
    best[start].radius = 0;
    for (std::size_t round = 1; round < builds.size(); ++round) {
      for (const auto& [ends, step] : chains) {
        const auto& [speedup, radius, steps] = best[ends.first];
        if (radius + step.radius < best[ends.second].radius)
          best[ends.second] = {speedup + step.speedup, radius + step.radius, steps + 1};
      }
    }
    return best;
  }
};

}  // namespace

std::vector<PlacedBuild> place_builds(std::span<const core::HistoryEntry* const> entries) {
  const ComparisonGraph graph(entries);
  if (graph.builds.empty()) return {};
  std::vector<std::size_t> linked;
  for (std::size_t start = 0; start < graph.builds.size(); ++start) {
    if (util::has(linked, start)) continue;
    const auto chains = graph.chains_from(start);
    std::vector<std::size_t> reached;
    for (auto place = chains.size(); place-- > 0;) {
      if (std::isfinite(chains[place].radius)) reached.push_back(place);
    }
    if (reached.size() > linked.size()) linked = reached;
  }
  std::ranges::stable_sort(linked, {}, [&](std::size_t place) {
    return core::numbers_in(graph.builds[place]->version);
  });
  const auto chains = graph.chains_from(linked.front());
  std::vector<PlacedBuild> placed;
  for (const auto place : linked) {
    const auto& [speedup, radius, steps] = chains[place];
    placed.push_back({graph.builds[place],
                      std::exp(speedup),
                      {std::exp(speedup - radius), std::exp(speedup + radius)},
                      steps});
  }
  return placed;
}

}  // namespace upgate::dashboards
