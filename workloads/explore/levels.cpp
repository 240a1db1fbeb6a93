#include "workloads/explore/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace upgate::workloads {
namespace {

// The floats in a vector register: those of AVX2 for small sizes, and else those of AVX-512.
std::int64_t vector_width(const Level& level) { return level.low < 64 ? 8 : 16; }

}  // namespace

std::size_t Dice::weighted(const std::vector<double>& weights) {
  const double drawn = share() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  double below = 0;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] > 0) chosen = index;
    below += weights[index];
    if (below > drawn) break;
  }
  return chosen;
}

bool Level::holds(std::int64_t value) const {
  return value >= low && value <= high &&
         (fit == Fit::any || (fit == Fit::whole) == (value % vector_width(*this) == 0));
}

// Each doubling is equally likely.
std::int64_t Level::draw(Dice& dice) const {
  if (low == high) return low;
  const double span = static_cast<double>(high + 1) / static_cast<double>(low);
  const auto value =
      static_cast<std::int64_t>(static_cast<double>(low) * std::pow(span, dice.share()));
  const auto width = vector_width(*this);
  const auto whole = value / width * width;
  if (fit == Fit::tail) return value == whole ? value - 1 : value;
  return fit == Fit::whole || (low >= 64 && dice.below(2) == 0) ? whole : value;
}

std::vector<Level> levels_of(const cases::Feature& feature) {
  using Fit = Level::Fit;
  constexpr std::int64_t most_listed = 5;
  const auto least = feature.least;
  const auto most = feature.is_number() ? feature.most : std::ssize(feature.values) - 1;
  std::vector<Level> levels{{least, least, Fit::any, 3}};
  if (!feature.is_number() || most <= most_listed) {
    for (auto value = least + 1; value <= most; ++value) levels.push_back({value, value});
    return levels;
  }
  for (auto level : {Level{least + 1, 7, Fit::any, 3}, Level{8, 63, Fit::whole, 2},
                     Level{9, 63, Fit::tail, 2}, Level{64, 511, Fit::whole},
                     Level{65, 511, Fit::tail}, Level{512, 2047}, Level{2048, most}}) {
    level.high = std::min(level.high, most);
    if (level.low <= level.high) levels.push_back(level);
  }
  return levels;
}

}  // namespace upgate::workloads
