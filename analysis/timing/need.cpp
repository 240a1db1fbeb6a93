#include "analysis/timing/need.hpp"

#include <algorithm>
#include <cmath>

namespace upgate::analysis {
namespace {

// A slowdown that is closer than this to where it would block is not worth deciding.
constexpr double finest_radius = 0.005;

// How far the estimate is past the threshold, as a log-ratio.
double excess_of(const core::Speed& speed) {
  return std::abs(std::log(speed.speedup.value_or(1))) - std::log1p(speed.threshold.value_or(0));
}

// Whether a confirmed change is known well enough to be quoted.
bool is_quotable(const core::Speed& speed, double radius) {
  if (speed.is_precise()) return true;
  // Stopping as soon as the estimate passes the threshold would favour estimates that overshoot.
  if (excess_of(speed) < radius / 2) return false;
  // "1.5× (1.1–2.0)" is certainly faster, but too vague.
  return radius <=
         std::max(speed.threshold.value_or(0), std::abs(std::log(speed.speedup.value_or(1))) / 12);
}

}  // namespace

bool is_suspect(const core::Speed& speed) { return !speed.has_changed() && excess_of(speed) > 0; }

Need need_of(const core::Speed& speed, const Rule& rule, bool is_named) {
  const auto urgent = is_named ? Need::gate : Need::screening;
  if (!speed.interval) return urgent;
  const auto [low, high] = *speed.interval;
  const double radius = speed.interval->radius();
  const bool is_open = is_suspect(speed) || !speed.is_settled();
  if (speed.not_slower() != true) {
    const double blocking = 1 / rule.blocking_slowdown.value_or(INFINITY);
    if (low < blocking && blocking < high && radius > finest_radius) return urgent;
    if (is_open && (is_named || low < blocking)) return urgent;
  }
  return is_open || (speed.has_changed() && !is_quotable(speed, radius)) ? Need::detail
                                                                         : Need::none;
}

}  // namespace upgate::analysis
