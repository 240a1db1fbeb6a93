#include "core/report/result.hpp"

#include <fmt/core.h>

namespace upgate::core {

Speed WorkloadResult::shown_speed() const {
  auto shown = speed;
  if (metric)
    shown.time = {util::Nanoseconds(metric->baseline), util::Nanoseconds(metric->candidate)};
  return shown;
}

std::string ratio_text(double ratio) {
  if (ratio >= 1000) return fmt::format("{:.3g}", ratio);
  return ratio < 0.1 ? fmt::format("{:.2g}", ratio) : fmt::format("{:.2f}", ratio);
}

std::string speedup_text(const Speed& speed, const std::string& word) {
  if (!speed.speedup) return "not measured";
  const auto estimate = ratio_text(*speed.speedup) + "×" + (word.empty() ? "" : " " + word);
  if (!speed.interval) return estimate + " (no interval)";
  return fmt::format("{} ({}–{})", estimate, ratio_text(speed.interval->low),
                     ratio_text(speed.interval->high));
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
