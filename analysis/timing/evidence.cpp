#include "analysis/timing/evidence.hpp"

#include <cmath>

namespace upgate::analysis {
namespace {

// The precision of the mixture's prior on mean / deviation. This wide prior gives a 95 % interval
// from three pairs on. The price: at twenty pairs, the interval is about 12 % wider than with a
// precision of 1.
constexpr double prior_precision = 0.09;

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
  const double weight = values + prior_precision;
  const double root = std::pow(alpha * alpha * prior_precision / weight, 1 / values);
  const double room = root * weight - prior_precision;
  if (room <= 0) return std::nullopt;
  return std::sqrt(squares / values * weight * (1 - root) / room);
}

void Evidence::add(double log_ratio) {
  (all.count < screening_pairs ? screening : confirming).add(log_ratio);
  all.add(log_ratio);
}

}  // namespace upgate::analysis
