#include "core/report/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/config/policy.hpp"
#include "util/text.hpp"

namespace upgate::core {

double Interval::radius() const { return std::log(high / low) / 2; }

double precise_radius(double threshold) { return std::log1p(std::min(0.01, threshold / 2)); }

std::optional<bool> Speed::not_slower() const {
  if (!change) return std::nullopt;
  if (change != Change::inconclusive) return change != Change::slower;
  return interval && interval->low >= 1 / (1 + threshold.value_or(0));
}

bool Speed::is_precise() const {
  return interval && interval->radius() <= precise_radius(threshold.value_or(0));
}

std::optional<Reading> Speed::reading() const {
  if (!change) return std::nullopt;
  if (has_changed()) return change == Change::faster ? Reading::faster : Reading::slower;
  const double size = std::abs(std::log(speedup.value_or(1)));
  // Under a wide threshold, "equivalent" would stand beside a plainly visible change.
  if (change == Change::equivalent)
    return size > std::log1p(Thresholds{}.of_case) ? Reading::negligible : Reading::equivalent;
  if (!interval) return Reading::inconclusive;
  const bool is_past = size > std::log1p(threshold.value_or(0));
  if (not_slower() == true)
    return is_past && interval->low > 1 ? Reading::probably_faster : Reading::not_slower;
  if (interval->high >= 1 && !is_precise()) return Reading::inconclusive;
  return is_past ? Reading::probably_slower : Reading::slightly_slower;
}

Speed WorkloadResult::shown_speed() const {
  auto shown = speed;
  if (metric)
    shown.time = {util::Nanoseconds(metric->baseline), util::Nanoseconds(metric->candidate)};
  return shown;
}

std::optional<util::Nanoseconds> added_time(const Use& use, const Speed& speed) {
  if (use.time) return use.time->candidate - use.time->baseline;
  if (!speed.time || !speed.speedup) return std::nullopt;
  return static_cast<double>(use.calls) * speed.time->baseline * (1 / *speed.speedup - 1);
}

std::string ratio_text(double ratio) {
  // Only the ends of a very wide interval get this far.
  if (ratio >= 1e6 || ratio < 1e-6) return ratio < 1 ? "0" : "∞";
  if (ratio >= 99.995) return util::number_text(ratio);
  return ratio < 0.1 ? util::number_text(ratio, 2) : fmt::format("{:.2f}", ratio);
}

std::string growth_text(double growth) {
  if (growth >= 2) return util::number_text(growth, growth < 100 ? 2 : 3) + "×";
  return util::number_text(100 * std::abs(growth - 1), 2) + " %";
}

std::string change_in_words(double speedup) {
  return speedup < 1 ? growth_text(1 / speedup) + " slower" : growth_text(speedup) + " faster";
}

std::string speedup_text(const Speed& speed, const std::string& word) {
  if (!speed.speedup) return "not measured";
  const auto suffix = word.empty() ? "×" : "× " + word;
  if (!speed.interval) return ratio_text(*speed.speedup) + suffix + " (no interval)";
  const auto [low, high] = *speed.interval;
  // "1.00× (1.00–1.00)" would claim that nothing is uncertain.
  const bool is_narrow = ratio_text(low) == ratio_text(high) && high - low >= 0.001;
  const int decimals = low < 10 ? 3 : 2;
  const auto text = [&](double ratio) {
    return is_narrow ? fmt::format("{:.{}f}", ratio, decimals) : ratio_text(ratio);
  };
  return fmt::format("{}{} ({}–{})", text(*speed.speedup), suffix, text(low), text(high));
}

std::string implementation_text(const Sides<std::string>& names) {
  const auto name = [](const std::string& text) { return text.empty() ? "none" : text; };
  if (names.baseline == names.candidate) return name(names.baseline);
  return name(names.baseline) + " → " + name(names.candidate);
}

std::string implementation_text(const Sides<Side>& sides) {
  return implementation_text(
      Sides<std::string>{sides.baseline.implementation, sides.candidate.implementation});
}

}  // namespace upgate::core
