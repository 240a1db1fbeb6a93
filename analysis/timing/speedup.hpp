#pragma once
#include <optional>
#include <span>

#include "analysis/timing/evidence.hpp"
#include "analysis/verdict/policy.hpp"
#include "core/report/report.hpp"

namespace upgate::analysis {

// Takes the times of neighbouring turns from one pair of launches; there must be some.
[[nodiscard]] core::Observation observe(std::span<const core::Sides<util::Nanoseconds>> rounds);

// Each side's median of one of the observations' times; there must be some.
[[nodiscard]] core::Sides<util::Nanoseconds> median_times(
    std::span<const core::Observation> observations,
    core::Sides<util::Nanoseconds> core::Observation::* time);

struct Rule {
  double threshold = 0;      // 0.05: changes under 5 % do not matter
  std::size_t subjects = 1;  // it gets one in this many parts of the report's error
  std::optional<double> blocking_slowdown = policy::blocking_slowdown;

  [[nodiscard]] double alpha() const { return report_error / static_cast<double>(subjects); }
};

// The estimate and its 95 % interval, from all pairs, and what they show. Only the confirming pairs
// can prove a change.
[[nodiscard]] core::Speed assess(const Evidence& evidence, const Rule& rule);
// The same, with the median times.
[[nodiscard]] core::Speed estimate_speed(std::span<const core::Observation> observations,
                                         const Rule& rule);

// True once more launches would not change what a reviewer reads.
[[nodiscard]] bool is_settled(const core::Speed& speed, const Rule& rule);

}  // namespace upgate::analysis
