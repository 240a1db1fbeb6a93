#pragma once
#include <cstddef>
#include <optional>

// What the log-ratios of one subject show. Each comes from one pair of fresh launches, never from
// one block: blocks share their launch's bias.
namespace upgate::analysis {

// A subject's first pairs pick the suspects. They never count as proof of a change.
inline constexpr std::size_t screening_pairs = 3;
// The chance that an interval ever misses.
inline constexpr double interval_error = 0.05;
// The chance that a report calls anything faster or slower that is within half its threshold.
inline constexpr double report_error = 0.01;

struct Moments {
  std::size_t count = 0;
  double mean = 0;
  double squares = 0;  // the sum of squared distances from the mean

  void add(double value);
  // How far from the mean the truth may lie. However often this is asked as values are added, the
  // chance that it is ever too short is at most `alpha`, if they are independent and normal. Empty
  // if they are too few.
  [[nodiscard]] std::optional<double> radius(double alpha) const;
};

struct Evidence {
  Moments all, screening, confirming;

  void add(double log_ratio);
};

}  // namespace upgate::analysis
