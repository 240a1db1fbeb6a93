#include "analysis/timing/noise.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/timing/forecast.hpp"

namespace upgate::analysis {

void describe_noise(core::Calibration& calibration) {
  const auto& report = calibration.report;
  std::vector<core::Noise> unnamed;
  util::Seconds timed_needed{};
  bool whole = true;
  const auto add = [&](std::vector<core::Noise>& rows, const std::string& name,
                       const core::Result& result, bool is_case) {
    Moments moments;
    util::Nanoseconds timed{};
    for (const auto& observation : result.observations) {
      moments.add(observation.log_ratio);
      timed += observation.timed;
    }
    if (moments.count < screening_pairs) {
      whole = false;
      return;
    }
    const double deviation = std::sqrt(moments.squares / static_cast<double>(moments.count - 1));
    const double threshold = result.speed.threshold.value_or(policy::case_threshold);
    // The estimate itself misses the truth a little, so allow a quarter of the threshold for that.
    const auto needed = pairs_to_settle(std::log1p(threshold) / 4, deviation, {threshold});
    rows.push_back({name, result.id, moments.count, deviation, threshold, result.speed.detectable,
                    needed, is_case});
    timed_needed += timed / moments.count * needed;
  };

  auto& rows = calibration.noise;
  for (const auto& workload : report.workloads) {
    if (!workload.is_suite) add(rows, workload.name, workload, false);
  }
  for (const auto& result : report.cases) {
    if (result.depth == core::Depth::timed)
      add(result.named ? rows : unnamed, "named case", result, true);
  }
  std::ranges::sort(unnamed, {}, &core::Noise::deviation);
  if (!unnamed.empty()) {
    rows.emplace_back(unnamed[unnamed.size() / 2]).name = "typical case";
    rows.emplace_back(unnamed.back()).name = "noisiest case";
  }
  if (const auto share = report.kernel_share(); share && whole)
    calibration.budget_needed = timed_needed / *share;
}

}  // namespace upgate::analysis
