#include "workloads/explore/coverage.hpp"

#include <algorithm>

namespace upgate::workloads {
namespace {

constexpr int triples_in_a_pair = 8, hopeless_refusals = 6;

// The combinatorial number system gives each set of rising numbers a place of its own.
std::size_t place_of(std::size_t low, std::size_t high) { return high * (high - 1) / 2 + low; }

std::size_t place_of(std::size_t low, std::size_t middle, std::size_t high) {
  return high * (high - 1) * (high - 2) / 6 + place_of(low, middle);
}

}  // namespace

PairCoverage::PairCoverage(std::size_t levels)
    : pairs_(place_of(0, levels)), triples_(place_of(0, 1, levels)) {}

void PairCoverage::count(Levels levels, int step) {
  for (std::size_t high = 0; high < levels.size(); ++high) {
    for (std::size_t middle = 0; middle < high; ++middle) {
      pairs_[place_of(levels[middle], levels[high])].cases += step;
      auto* row =
          &triples_[std::min(place_of(0, levels[middle], levels[high]), triples_.size() - 1)];
      for (const auto low : levels.first(middle)) row[low] += step;
    }
  }
}

void PairCoverage::record(Levels levels, bool has_run) {
  if (!has_run) count(levels, -1);
  for (std::size_t high = 0; high < levels.size(); ++high) {
    for (const auto low : levels.first(high)) {
      auto& pair = pairs_[place_of(low, levels[high])];
      pair.has_run = pair.has_run || has_run;
      pair.refusals += has_run ? 0 : 1;
    }
  }
}

int PairCoverage::gain(std::size_t level, Levels others) const {
  int gain = 0;
  for (std::size_t index = 0; index < others.size(); ++index) {
    const auto high = others[index];
    if (pairs_[place_of(std::min(level, high), std::max(level, high))].cases == 0)
      gain += triples_in_a_pair;
    for (const auto low : others.first(index)) {
      const auto place =
          place_of(std::min(level, low), std::clamp(level, low, high), std::max(level, high));
      gain += triples_[place] == 0 ? 1 : 0;
    }
  }
  return gain;
}

bool PairCoverage::is_hopeless(std::size_t level, Levels others) const {
  return std::ranges::any_of(others, [&](std::size_t other) {
    const auto& pair = pairs_[place_of(std::min(level, other), std::max(level, other))];
    return !pair.has_run && pair.refusals >= hopeless_refusals;
  });
}

}  // namespace upgate::workloads
