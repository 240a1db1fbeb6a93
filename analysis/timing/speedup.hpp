#pragma once
#include <cstddef>
#include <optional>
#include <span>

#include "analysis/verdict/policy.hpp"
#include "core/report/report.hpp"

// Estimates a speedup from one subject's log-ratios, and classifies it. Each log-ratio comes from a
// pair of fresh launches, never from one block, because the blocks of a launch share its bias.
namespace upgate::analysis {

// Fewer pairs give no interval.
inline constexpr std::size_t fewest_pairs = 3;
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

// Condenses one pair of launches. Each round has the times of two neighbouring turns. `rounds` must
// not be empty.
[[nodiscard]] core::Observation observe(std::span<const core::Sides<util::Nanoseconds>> rounds);

// Each side's median of the member `time`. `observations` must not be empty.
[[nodiscard]] core::Sides<util::Nanoseconds> median_times(
    std::span<const core::Observation> observations,
    core::Sides<util::Nanoseconds> core::Observation::* time);

// Two times with the geometric mean of `times`, and with this log-ratio. A ratio from neighbouring
// turns is steadier than the ratio of two medians.
[[nodiscard]] core::Sides<util::Nanoseconds> with_ratio(const core::Sides<util::Nanoseconds>& times,
                                                        double log_ratio);

struct Rule {
  double threshold = 0;      // 0.05: changes under 5 % do not matter
  std::size_t subjects = 1;  // how many subjects share the report's error
  // A slowdown beyond the threshold at which the verdict changes.
  std::optional<double> blocking_slowdown = policy::blocking_slowdown;

  [[nodiscard]] double alpha() const { return report_error / static_cast<double>(subjects); }
};

// The estimate, its 95 % interval and its class.
[[nodiscard]] core::Speed assess(const Moments& log_ratios, const Rule& rule);

}  // namespace upgate::analysis
