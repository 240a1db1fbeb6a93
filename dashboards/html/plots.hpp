#pragma once
#include <span>
#include <vector>

#include "core/report/report.hpp"
#include "dashboards/html/page.hpp"

// Where things go in the inline SVG. Widths are percentages, so that a plot fits any screen and its
// text keeps its size.
namespace upgate::dashboards {

// "43.2%" for 0.4321.
[[nodiscard]] std::string percent_text(double share);

// A logarithmic scale with 1× in its middle, for a column of speedups.
class SpeedScale {
 public:
  // The scale covers every estimate. An interval that reaches much further is drawn as cut off.
  explicit SpeedScale(std::span<const core::Speed* const> speeds);

  // From 0 at the left to 1 at the right.
  [[nodiscard]] double place_of(double speedup) const;
  // For speed_axis.html.
  [[nodiscard]] View ticks() const;
  // For speed_plot.html; null if it was not measured.
  [[nodiscard]] View plot(const core::Speed& speed) const;

 private:
  double end_, tick_;
};

// The figures for speed_cells.html. Each is empty if it was not measured. With `is_metric`, the
// times are a command's own figures.
[[nodiscard]] View speed_figures(const core::Speed& speed, bool is_metric = false);

// A chart of points in labelled columns.
struct Chart {
  struct Mark {
    core::Which side{};
    double value = 0;
    std::optional<core::Interval> range;
  };
  struct Column {
    std::string label;
    std::vector<Mark> marks;
  };
  std::vector<Column> columns;
  // If set, the values are speedups, joined across columns. Else times, joined within a column.
  bool is_line = false;

  // For chart.html; null without marks.
  [[nodiscard]] View view() const;
};

}  // namespace upgate::dashboards
