#include "analysis/search/bracket.hpp"

#include <algorithm>
#include <cmath>

namespace upgate::analysis {

// Commits that do not build come in runs. So a version's worth is the information that it would
// give, times the chance that it lies outside the runs around the skipped versions.
std::optional<std::size_t> Bracket::next() const {
  const auto [low, high] = spans_.back();
  if (std::distance(skipped_.upper_bound(low), skipped_.lower_bound(high)) >= most_skipped)
    return std::nullopt;
  // Each further miss makes a long run likelier.
  const double run = std::pow(3.0, std::max(misses_, 1) - 1);
  std::optional<std::size_t> best;
  double highest = 0;
  for (auto index = low + 1; index < high; ++index) {
    const double share = static_cast<double>(index - low) / static_cast<double>(high - low);
    double worth = -share * std::log(share) - (1 - share) * std::log(1 - share);
    for (const auto skipped : skipped_) {
      const auto distance =
          static_cast<double>(std::max(index, skipped) - std::min(index, skipped));
      worth *= 1 - std::exp(-distance / run);
    }
    if (worth <= highest) continue;
    highest = worth;
    best = index;
  }
  return best;
}

bool Bracket::wants(std::size_t index) const {
  return spans_.back().low < index && index < spans_.back().high && !skipped_.contains(index);
}

void Bracket::record(std::size_t index, Reading reading) {
  if (reading == Reading::neither) {
    skipped_.insert(index);
    ++misses_;
    return;
  }
  misses_ = 0;
  auto span = spans_.back();
  (reading == Reading::before ? span.low : span.high) = index;
  spans_.push_back(span);
}

}  // namespace upgate::analysis
