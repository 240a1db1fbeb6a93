#include "analysis/timing/speedup.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

#include "util/ranges.hpp"

namespace upgate::analysis {
namespace statistics = boost::math::statistics;
using core::Change;
namespace {

// The precision of the mixture's prior on mean / deviation. Such a wide prior gives a 95 % interval
// from three pairs on. The price: at twenty pairs, the interval is about 12 % wider than with a
// precision of 1. A stricter level can be reached early only by a larger effect, so its prior is
// wider still: among 100 cases, that nearly halves the report-wide interval of six pairs.
double prior_precision(double alpha) { return alpha < interval_error ? 0.02 : 0.09; }

template <class Value, class Time>
core::Sides<util::Nanoseconds> medians_of(std::span<const Value> values, Time time_of) {
  return core::each_side([&](core::Which which) {
    auto times =
        util::map(values, [&](auto& value) { return std::invoke(time_of, value)[which].count(); });
    return util::Nanoseconds(statistics::median(times));
  });
}

std::optional<core::Interval> interval_of(const Moments& moments, double alpha) {
  const auto radius = moments.radius(alpha);
  if (!radius) return std::nullopt;
  return core::Interval{std::exp(moments.mean - *radius), std::exp(moments.mean + *radius)};
}

Change classify(double speedup, const std::optional<core::Interval>& own,
                const std::optional<core::Interval>& report_wide, double threshold) {
  const double edge = 1 + threshold;
  const double half_edge = 1 + threshold / 2;
  if (own && own->low >= 1 / edge && own->high <= edge) return Change::equivalent;
  if (report_wide && speedup > edge && report_wide->low > half_edge) return Change::faster;
  if (report_wide && speedup < 1 / edge && report_wide->high < 1 / half_edge) return Change::slower;
  return Change::inconclusive;
}

}  // namespace

// Welford's update.
void Moments::add(double value) {
  const double distance = value - mean;
  mean += distance / static_cast<double>(++count);
  squares += distance * (value - mean);
}

// The confidence sequence of the scale-invariant t-test with a normal mixture: Lai (1976), in the
// form of Wang and Ramdas, "Anytime-valid t-tests and confidence sequences for Gaussian means with
// unknown variance".
std::optional<double> Moments::radius(double alpha) const {
  if (count < 2) return std::nullopt;
  const auto values = static_cast<double>(count);
  const double prior = prior_precision(alpha);
  const double weight = values + prior;
  const double root = std::pow(alpha * alpha * prior / weight, 1 / values);
  const double room = root * weight - prior;
  if (room <= 0) return std::nullopt;
  return std::sqrt(squares / values * weight * (1 - root) / room);
}

core::Observation observe(std::span<const core::Sides<util::Nanoseconds>> rounds) {
  auto log_ratios =
      util::map(rounds, [](auto& round) { return std::log(round.baseline / round.candidate); });
  return {.time = medians_of(rounds, std::identity{}), .log_ratio = statistics::median(log_ratios)};
}

core::Sides<util::Nanoseconds> median_times(
    std::span<const core::Observation> observations,
    core::Sides<util::Nanoseconds> core::Observation::* time) {
  return medians_of(observations, time);
}

core::Sides<util::Nanoseconds> with_ratio(const core::Sides<util::Nanoseconds>& times,
                                          double log_ratio) {
  const util::Nanoseconds middle(std::sqrt(times.baseline.count() * times.candidate.count()));
  return {middle * std::exp(log_ratio / 2), middle * std::exp(-log_ratio / 2)};
}

core::Speed assess(const Moments& log_ratios, const Rule& rule) {
  if (log_ratios.count == 0) return {};
  const double speedup = std::exp(log_ratios.mean);
  const auto own = interval_of(log_ratios, interval_error);
  const auto report_wide = interval_of(log_ratios, rule.alpha());
  return {.change = classify(speedup, own, report_wide, rule.threshold),
          .speedup = speedup,
          .interval = own,
          .threshold = rule.threshold};
}

}  // namespace upgate::analysis
