#pragma once
#include <optional>
#include <span>

#include "analysis/timing/evidence.hpp"
#include "analysis/verdict/policy.hpp"
#include "core/report/report.hpp"

// Estimates a speedup from pairs of launches, and classifies it.
namespace upgate::analysis {

// Condenses one pair of launches. Each round has the times of two neighbouring turns. `rounds` must
// not be empty.
[[nodiscard]] core::Observation observe(std::span<const core::Sides<util::Nanoseconds>> rounds);

// Each side's median of the member `time`. `observations` must not be empty.
[[nodiscard]] core::Sides<util::Nanoseconds> median_times(
    std::span<const core::Observation> observations,
    core::Sides<util::Nanoseconds> core::Observation::* time);

struct Rule {
  double threshold = 0;      // 0.05: changes under 5 % do not matter
  std::size_t subjects = 1;  // how many subjects share the report's error
  std::optional<double> blocking_slowdown = policy::blocking_slowdown;

  [[nodiscard]] double alpha() const { return report_error / static_cast<double>(subjects); }
};

// The estimate, its 95 % interval and its class. The first two use all pairs, but only the
// confirming pairs can prove a change.
[[nodiscard]] core::Speed assess(const Evidence& evidence, const Rule& rule);
// Like assess(), and with the median times.
[[nodiscard]] core::Speed estimate_speed(std::span<const core::Observation> observations,
                                         const Rule& rule);

// True once more launches would not change what a reviewer reads.
[[nodiscard]] bool is_settled(const core::Speed& speed, const Rule& rule);

}  // namespace upgate::analysis
