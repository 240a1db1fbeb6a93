#include "dashboards/wording/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace upgate::dashboards {
namespace {

std::string scaled(double value, const std::array<const char*, 4>& units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const auto size = std::abs(value);
  return fmt::format("{:.{}f} {}", value,
                     size >= 99.95 || unit == 0 ? 0
                     : size >= 9.995            ? 1
                                                : 2,
                     units.at(unit));
}

}  // namespace

std::string time_text(util::Nanoseconds time) {
  return scaled(time.count(), {"ns", "µs", "ms", "s"});
}

std::string added_text(util::Nanoseconds added) {
  return (added.count() > 0 ? "+" : "") + time_text(added);
}

std::string span_text(util::Seconds span) {
  const auto seconds = std::max(std::llround(span.count()), 1LL);
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  if (seconds < 86400) return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
  return fmt::format("{} d", seconds / 86400);
}

std::string size_text(std::uintmax_t bytes) {
  return scaled(static_cast<double>(bytes), {"B", "kB", "MB", "GB"});
}

std::string share_text(double share) {
  return fmt::format("{:.{}f} %", 100 * share, share < 0.0995 ? 1 : 0);
}

util::Seconds rounded_up(util::Seconds budget) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(budget.count())) - 1, 0.0));
  return util::Seconds(std::ceil(budget.count() / unit) * unit);
}

std::string budget_text(util::Seconds budget) {
  return fmt::format("--budget {:.0f}", rounded_up(budget).count());
}

}  // namespace upgate::dashboards
