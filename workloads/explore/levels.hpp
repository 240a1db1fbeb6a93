#pragma once
#include <random>
#include <vector>

#include "cases/ranges/ranges.hpp"

// Groups a feature's values into the levels whose pairs and triples are covered.
namespace upgate::workloads {

// The standard distributions differ between libraries, and the cases of a seed must not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  [[nodiscard]] std::size_t below(std::size_t count) { return random_() % count; }
  // From 0 to under 1.
  [[nodiscard]] double share() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }
  // An index, with a chance in proportion to its weight. At least one weight must be positive.
  [[nodiscard]] std::size_t weighted(const std::vector<double>& weights);

 private:
  std::mt19937_64 random_;
};

// A choice's value is its index, and each is a level. Numbers are grouped by magnitude, and by
// whether they fill a vector register or leave a tail.
struct Level {
  enum class Fit { any, whole, tail };
  std::int64_t low = 0, high = 0;
  Fit fit = Fit::any;
  double weight = 1;  // how often it is drawn in a free feature

  [[nodiscard]] bool holds(std::int64_t value) const;
  [[nodiscard]] std::int64_t draw(Dice& dice) const;
};

// The plain level comes first, and numbers rise.
[[nodiscard]] std::vector<Level> levels_of(const cases::Feature& feature);

}  // namespace upgate::workloads
