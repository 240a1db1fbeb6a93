#include "benchmarks/support/peer_rules.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace upgate::benchmarks {
namespace statistics = boost::math::statistics;
namespace {

double median_ratio(Samples samples) {
  return statistics::median(samples.candidate) / statistics::median(samples.baseline);
}

double count_of(const std::vector<double>& times) { return static_cast<double>(times.size()); }

}  // namespace

double mann_whitney_p(const Samples& samples) {
  double wins = 0;
  for (const double before : samples.baseline) {
    for (const double after : samples.candidate)
      wins += after > before ? 1 : after == before ? 0.5 : 0;
  }
  const double matches = count_of(samples.baseline) * count_of(samples.candidate);
  const double deviation =
      std::sqrt(matches * (count_of(samples.baseline) + count_of(samples.candidate) + 1) / 12);
  const double z = std::max(std::abs(wins - matches / 2) - 0.5, 0.0) / deviation;
  return 2 * cdf(complement(boost::math::normal(), z));
}

double welch_p(const Samples& samples) {
  double variance = 0;
  double spread = 0;
  for (const auto which : core::both) {
    const double of_mean = statistics::sample_variance(samples[which]) / count_of(samples[which]);
    variance += of_mean;
    spread += of_mean * of_mean / (count_of(samples[which]) - 1);
  }
  const double t = (statistics::mean(samples.candidate) - statistics::mean(samples.baseline)) /
                   std::sqrt(variance);
  return cdf(complement(boost::math::students_t(variance * variance / spread), t));
}

bool onednn_ci_says_slower(const Samples& samples) {
  const double minimum_ratio =
      std::ranges::min(samples.candidate) / std::ranges::min(samples.baseline);
  return welch_p(samples) <= 0.05 && std::max(median_ratio(samples), minimum_ratio) >= 1.1;
}

bool compare_py_says_slower(const Samples& samples) {
  return mann_whitney_p(samples) < 0.05 && median_ratio(samples) > 1;
}

bool asv_says_slower(const Samples& samples) {
  return mann_whitney_p(samples) < 0.002 && median_ratio(samples) > 1.1;
}

bool threshold_says_slower(const Samples& samples) { return median_ratio(samples) > 1.1; }

std::optional<bool> tachometer_says_slower(const Samples& samples) {
  const double p = welch_p(samples);
  if (p >= 0.025 && p <= 0.975) return std::nullopt;
  return p < 0.5;
}

}  // namespace upgate::benchmarks
