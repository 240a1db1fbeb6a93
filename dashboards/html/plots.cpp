#include "dashboards/html/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "dashboards/html/labels.hpp"
#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// A chart's vertical axis. Over more than a factor of four it is logarithmic.
class ValueScale {
 public:
  ValueScale(double low, double high) : is_log_(low > 0 && high > 4 * low) {
    if (is_log_) {
      // 1, 3, 10, 30, or whole powers of ten where those would be too many.
      const int stride =
          std::max(1, 2 * static_cast<int>(std::ceil(std::log10(high / low) / 3) - 1));
      const auto value_at = [](int half) {
        return std::pow(10, std::floor(half / 2.0)) * (half % 2 == 0 ? 1 : 3);
      };
      int half = 2 * static_cast<int>(std::floor(std::log10(low)));
      if (stride == 1 && value_at(half + 1) <= low) ++half;
      for (; ticks_.empty() || ticks_.back() < high; half += stride)
        ticks_.push_back(value_at(half));
      return;
    }
    // At least 10 % is shown, so that a tiny difference does not fill the chart.
    const double middle = (low + high) / 2;
    const double span = std::max({high - low, std::abs(middle) / 10, 1e-9});
    const double unit = std::pow(10, std::floor(std::log10(span / 4)));
    const double step = unit * (span / 4 <= 2 * unit ? 2 : span / 4 <= 5 * unit ? 5 : 10);
    const double first = std::floor((middle - span / 2) / step);
    while (ticks_.size() < 2 || ticks_.back() < middle + span / 2)
      ticks_.push_back((first + static_cast<double>(ticks_.size())) * step);
  }

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

  [[nodiscard]] std::string height_of(double value) const {
    const auto along = [&](double each) { return is_log_ ? std::log(each) : each; };
    const double top = along(ticks_.back());
    return percent_text((top - along(value)) / (top - along(ticks_.front())));
  }

 private:
  bool is_log_;
  std::vector<double> ticks_;
};

}  // namespace

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

SpeedScale::SpeedScale(std::span<const core::Speed* const> speeds) {
  static const std::map<double, double> tick_by_end{
      {1.1, 1.05}, {1.25, 1.1}, {1.5, 1.25}, {2, 1.5},   {4, 2},    {10, 3},
      {25, 5},     {100, 10},   {1e3, 30},   {1e4, 100}, {1e6, 1e3}};
  const auto reach_of = [](double speedup) { return std::max(speedup, 1 / speedup); };
  double estimates = 1;
  double intervals = 1;
  for (const auto* speed : speeds) {
    estimates = std::max(estimates, reach_of(speed->speedup.value_or(1)));
    if (const auto& ends = speed->interval)
      intervals = std::max({intervals, reach_of(ends->low), reach_of(ends->high)});
  }
  const double reach = std::max(estimates, std::min(intervals, 1.5 * estimates));
  std::tie(end_, tick_) = *tick_by_end.lower_bound(std::min(reach, tick_by_end.rbegin()->first));
}

double SpeedScale::place_of(double speedup) const {
  return std::clamp(0.5 + std::log(speedup) / std::log(end_) / 2, 0.0, 1.0);
}

View SpeedScale::ticks() const {
  View ticks;
  for (const double value : {1 / end_, 1 / tick_, 1.0, tick_, end_}) {
    ticks.push_back({{"x", percent_text(place_of(value))},
                     {"label", util::number_text(value, value < 1 ? 2 : 3) + "×"}});
  }
  return ticks;
}

View SpeedScale::plot(const core::Speed& speed) const {
  const auto reading = speed.reading();
  if (!speed.speedup || !reading) return {};
  const auto at = [&](double value) { return percent_text(place_of(value)); };
  View plot{{"x", at(*speed.speedup)},
            {"tone", tone_name(badge_of(*reading).tone)},
            {"band", nullptr},
            {"bar", nullptr}};
  if (speed.threshold) {
    const double edge = place_of(1 + *speed.threshold);
    plot["band"] = {{"x", percent_text(1 - edge)}, {"width", percent_text(2 * edge - 1)}};
  }
  if (const auto& ends = speed.interval) {
    plot["bar"] = {{"low", at(ends->low)},
                   {"high", at(ends->high)},
                   {"is_low_cut", ends->low < 1 / end_},
                   {"is_high_cut", ends->high > end_}};
  }
  return plot;
}

View speed_figures(const core::Speed& speed, bool is_metric) {
  const auto time_of = [&](Which which) {
    if (!speed.time) return std::string();
    const auto time = (*speed.time)[which];
    return is_metric ? util::number_text(time.count(), 4) : time_text(time);
  };
  const auto& ends = speed.interval;
  return {
      {"baseline", time_of(Which::baseline)},
      {"candidate", time_of(Which::candidate)},
      {"speedup", speed.speedup ? core::ratio_text(*speed.speedup) + "×" : ""},
      {"interval", ends ? core::ratio_text(ends->low) + "–" + core::ratio_text(ends->high) : ""}};
}

View Chart::view() const {
  constexpr std::size_t most_labels = 10;
  std::vector<double> values;
  for (const auto& column : columns) {
    for (const auto& mark : column.marks) {
      const auto range = mark.range.value_or(core::Interval{mark.value, mark.value});
      util::append(values, {range.low, range.high});
    }
  }
  if (values.empty()) return {};
  const ValueScale scale(std::ranges::min(values), std::ranges::max(values));

  View chart;
  for (const double tick : scale.ticks())
    chart["levels"].push_back(
        {{"y", scale.height_of(tick)},
         {"label", is_line ? core::ratio_text(tick) + "×" : time_text(util::Nanoseconds(tick))}});
  const auto stride = (columns.size() + most_labels - 1) / most_labels;
  auto& lines = chart["lines"] = View::array();
  View before;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto& [label, marks] = columns[index];
    const auto x =
        percent_text((static_cast<double>(index) + 0.5) / static_cast<double>(columns.size()));
    if (index % stride == 0) {
      const bool is_minor = index / stride % 2 == 1 && columns.size() > 5;
      chart["labels"].push_back({{"x", x}, {"label", label}, {"is_minor", is_minor}});
    }
    if (!is_line) before = {};
    for (const auto& [side, value, range] : marks) {
      const View point{{"x", x}, {"y", scale.height_of(value)}};
      if (!before.is_null()) lines.push_back({{"from", before}, {"to", point}});
      before = point;
      if (range) {
        lines.push_back({{"from", {{"x", x}, {"y", scale.height_of(range->low)}}},
                         {"to", {{"x", x}, {"y", scale.height_of(range->high)}}}});
      }
      chart[name_of(side) + std::string("_marks")].push_back(point);
    }
  }
  return chart;
}

}  // namespace upgate::dashboards
