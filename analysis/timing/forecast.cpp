#include "analysis/timing/forecast.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <map>

namespace upgate::analysis {
namespace {

// One pair shows no spread, so a forecast assumes the spread of a shared virtual machine.
constexpr double assumed_deviation = 0.03;

// Few pairs often look calmer than they are, so this is the upper 75 % confidence limit.
double cautious_deviation(const Moments& moments) {
  if (moments.count < 2) return assumed_deviation;
  const boost::math::chi_squared spread(static_cast<double>(moments.count - 1));
  return std::sqrt(moments.squares / quantile(spread, 0.25));
}

}  // namespace

std::optional<double> detectable_change(const Moments& log_ratios, const Rule& rule) {
  const auto radius = log_ratios.radius(rule.alpha());
  if (!radius) return std::nullopt;
  return std::max(rule.threshold, (1 + rule.threshold / 2) * std::exp(*radius) - 1);
}

std::size_t pairs_to_settle(double log_ratio, double deviation, const Rule& rule) {
  const double edge = std::log1p(rule.threshold);
  const bool changed = std::abs(log_ratio) > edge;
  // Without a change, the interval must rule out a slowdown past the threshold, or be precise.
  const double margin = changed ? std::abs(log_ratio) - std::log1p(rule.threshold / 2)
                                : std::max(edge + log_ratio, core::precise_radius(rule.threshold));
  for (std::size_t count = 2;; count += 1 + count / 16) {
    const Moments foreseen{.count = count,
                           .squares = deviation * deviation * static_cast<double>(count - 1)};
    const auto radius = foreseen.radius(changed ? rule.alpha() : interval_error);
    if (radius && *radius <= margin) return count;
  }
}

std::size_t pairs_to_settle(const Moments& log_ratios, const Rule& rule) {
  return std::max(pairs_to_settle(log_ratios.mean, cautious_deviation(log_ratios), rule),
                  log_ratios.count + 1);
}

void describe_noise(core::Calibration& calibration) {
  const auto& report = calibration.report;
  std::vector<core::Noise> unnamed;
  // For each subject with launches of its own: the time inside kernels, and the pairs that it or
  // any of its layers needs.
  std::map<std::string, std::pair<util::Seconds, std::size_t>> launchers;
  bool whole = true;
  const auto add = [&](std::vector<core::Noise>& rows, const std::string& name,
                       const core::Result& result, bool is_case, const std::string& launcher) {
    Moments moments;
    util::Nanoseconds timed{};
    for (const auto& observation : result.observations) {
      moments.add(observation.log_ratio);
      timed += observation.timed;
    }
    if (moments.count < fewest_pairs) {
      whole = false;
      return;
    }
    const double deviation = std::sqrt(moments.squares / static_cast<double>(moments.count - 1));
    const double threshold = result.speed.threshold.value_or(policy::case_threshold);
    // The estimate itself misses the truth a little, so allow a quarter of the threshold for that.
    const auto needed = pairs_to_settle(-std::log1p(threshold) / 4, deviation, {threshold});
    rows.push_back({name, result.id, moments.count, deviation, threshold, result.speed.detectable,
                    needed, is_case});
    auto& [of_a_pair, pairs] = launchers[launcher];
    of_a_pair += timed / moments.count;
    pairs = std::max(pairs, needed);
  };

  auto& rows = calibration.noise;
  for (const auto& workload : report.without_suites())
    add(rows, workload.name, workload, false, workload.name);
  for (const auto& result : report.cases) {
    if (result.depth == core::Depth::timed)
      add(result.named ? rows : unnamed, "named case", result, true,
          result.timed_in.empty() ? result.id : result.timed_in);
  }
  std::ranges::sort(unnamed, {}, &core::Noise::deviation);
  if (!unnamed.empty()) {
    rows.emplace_back(unnamed[unnamed.size() / 2]).name = "typical case";
    rows.emplace_back(unnamed.back()).name = "noisiest case";
  }
  util::Seconds timed_needed{};
  for (const auto& [name, need] : launchers) timed_needed += need.first * need.second;
  if (const auto share = report.kernel_share(); share && whole)
    calibration.budget_needed = timed_needed / *share;
}

}  // namespace upgate::analysis
