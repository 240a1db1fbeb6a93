#include "analysis/timing/forecast.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>

namespace upgate::analysis {
namespace {

// A change that is closer to the threshold than this share of the threshold is not worth settling.
constexpr double finest_margin = 0.2;
// Fewer pairs can agree closely by chance.
constexpr std::size_t fewest_for_sharp = 20;
// One pair shows no spread, so a forecast assumes the spread of a shared virtual machine.
constexpr double assumed_deviation = 0.03;

// Few pairs often look calmer than they are, so this is the upper 75 % confidence limit.
double cautious_deviation(const Moments& moments) {
  if (moments.count < 2) return assumed_deviation;
  const boost::math::chi_squared spread(static_cast<double>(moments.count - 1));
  return std::sqrt(moments.squares / quantile(spread, 0.25));
}

}  // namespace

std::optional<double> detectable_change(const Evidence& evidence, const Rule& rule) {
  const auto radius = evidence.confirming.radius(rule.alpha());
  if (!radius) return std::nullopt;
  return std::max(rule.threshold, (1 + rule.threshold / 2) * std::exp(*radius) - 1);
}

bool is_sharp(const Evidence& evidence, const Rule& rule) {
  if (evidence.all.count < fewest_for_sharp) return false;
  const auto radius = evidence.all.radius(interval_error);
  return radius && *radius <= finest_margin * std::log1p(rule.threshold);
}

std::size_t pairs_to_settle(double log_ratio, double deviation, const Rule& rule) {
  const double edge = std::log1p(rule.threshold);
  const double size = std::abs(log_ratio);
  const bool changed = size > edge;
  const double margin =
      changed ? size - std::log1p(rule.threshold / 2) : std::max(edge - size, finest_margin * edge);
  for (std::size_t count = 2;; count += 1 + count / 16) {
    const Moments foreseen{.count = count,
                           .squares = deviation * deviation * static_cast<double>(count - 1)};
    const auto radius = foreseen.radius(changed ? rule.alpha() : interval_error);
    if (radius && *radius <= margin) return count + (changed ? screening_pairs : 0);
  }
}

std::size_t pairs_to_settle(const Evidence& evidence, const Rule& rule) {
  const auto& all = evidence.all;
  return std::max(pairs_to_settle(all.mean, cautious_deviation(all), rule), all.count + 1);
}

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
  for (const auto& workload : report.without_suites()) add(rows, workload.name, workload, false);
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
