#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// One row for several speeds, with the worst value in each column.
Row row_of(const std::string& name, const std::vector<core::Speed>& speeds) {
  double detectable = 0;
  std::optional<util::Seconds> budget;
  for (const auto& speed : speeds) {
    detectable = std::max(detectable, speed.detectable.value_or(INFINITY));
    budget = std::max(budget, speed.budget_needed);
  }
  return {std::isinf(detectable) ? "none: too few pairs" : share_text(detectable),
          budget ? budget_text(*budget) : "none: it lies at the threshold", name};
}

}  // namespace

std::string inconclusive_section(const core::Report& report) {
  const auto is_open = [](const core::Result& result) {
    return result.speed.change == core::Change::inconclusive;
  };
  std::vector<Row> rows{{"smallest change it could see", "would probably settle it", "of"}};
  for (const auto& workload : report.workloads) {
    if (is_open(workload)) rows.push_back(row_of(workload.name, {workload.speed}));
  }
  // Unnamed cases go in groups, so that the hardest cases do not hide what a little more time would
  // settle.
  std::vector<core::Speed> others;
  std::vector<core::Speed> barely_timed;
  std::vector<core::Speed> at_threshold;
  for (const auto& result : report.cases) {
    const auto& speed = result.speed;
    if (!is_open(result) || result.depth != core::Depth::timed) continue;
    if (result.named) {
      rows.push_back(row_of(result.id, {speed}));
    } else if (!speed.budget_needed) {
      at_threshold.push_back(speed);
    } else {
      (speed.detectable ? others : barely_timed).push_back(speed);
    }
  }
  std::ranges::sort(others, {}, &core::Speed::budget_needed);
  const auto middle = others.begin() + std::ssize(others) / 2;
  for (const auto& group :
       {{others.begin(), middle}, {middle, others.end()}, barely_timed, at_threshold}) {
    if (!group.empty()) rows.push_back(row_of(util::counted(group.size(), "case"), group));
  }
  return rows.size() > 1 ? "Inconclusive\n" + table(rows, "lll", "  ") : "";
}

}  // namespace upgate::dashboards
