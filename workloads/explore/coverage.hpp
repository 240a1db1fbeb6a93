#pragma once
#include <cstdint>
#include <span>
#include <vector>

// Counts the pairs and triples of levels that the cases of one primitive have had.
namespace upgate::workloads {

// A level is a number below the count given here. Those of one case come in rising order.
class PairCoverage {
 public:
  using Levels = std::span<const std::size_t>;

  explicit PairCoverage(std::size_t levels);

  // A case covers its pairs and triples once it is drawn.
  void add(Levels levels) { count(levels, 1); }
  // A case that no version runs gives them back.
  void record(Levels levels, bool has_run);

  // How much `level` would add to a case with `others`. A new pair counts as several triples.
  [[nodiscard]] int gain(std::size_t level, Levels others) const;
  // Whether it pairs with one of `others` in a way that was often tried and never ran.
  [[nodiscard]] bool is_hopeless(std::size_t level, Levels others) const;

 private:
  struct Pair {
    std::int32_t cases = 0;
    std::int32_t refusals = 0;
    bool has_run = false;
  };

  void count(Levels levels, int step);

  std::vector<Pair> pairs_;
  std::vector<std::int32_t> triples_;
};

}  // namespace upgate::workloads
