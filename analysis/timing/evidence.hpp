#pragma once
#include <cstddef>
#include <optional>

// Statistics of one subject's log-ratios. Each log-ratio comes from a pair of fresh launches, never
// from one block, because the blocks of a launch share its bias.
namespace upgate::analysis {

// A subject's first pairs only decide whether it is a suspect. They never count as proof of a
// change.
inline constexpr std::size_t screening_pairs = 3;
// The chance that an interval ever misses.
inline constexpr double interval_error = 0.05;
// The chance that a report calls any subject faster or slower although its true change is within
// half its threshold.
inline constexpr double report_error = 0.01;

struct Moments {
  std::size_t count = 0;
  double mean = 0;
  double squares = 0;  // the sum of squared distances from the mean

  void add(double value);
  // How far the true mean may lie from `mean`; empty if the values are too few. The caller may ask
  // after every new value: if the values are independent and normal, the chance that the radius is
  // ever too short is at most `alpha`.
  [[nodiscard]] std::optional<double> radius(double alpha) const;
};

struct Evidence {
  Moments all, screening, confirming;

  void add(double log_ratio);
};

}  // namespace upgate::analysis
