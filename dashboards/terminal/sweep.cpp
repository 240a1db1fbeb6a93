#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_changed_cases = 10;

std::string title_of(const core::Report& report) {
  const auto threads = util::counted(report.threads, "thread");
  return report.isa.empty() ? threads : report.isa + ", " + threads;
}

std::string cell_of(const core::Result& result) {
  const auto& [baseline, candidate] = result.sides;
  if (const auto reading = result.speed.reading())
    return fmt::format("{} {}", speedup_text(result.speed), name_of(*reading));
  if (result.is_only_created()) return "only created";
  if (candidate.status == core::Status::not_run) return "not tested";
  if (result.ran_on_both()) return "ok, not timed";
  return fmt::format("{} → {}", name_of(baseline.status), name_of(candidate.status));
}

// The named cases, and then the cases whose speed changed in any report, worst loss first. Every
// report of a sweep has the same cases in the same order.
std::vector<std::size_t> cases_to_show(const core::Sweep& sweep) {
  std::vector<std::size_t> shown;
  std::multimap<double, std::size_t> changed;
  const auto& cases = sweep.reports.front().cases;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    std::vector<double> speedups;
    for (const auto& report : sweep.reports) {
      const auto& speed = report.cases.at(index).speed;
      if (speed.has_changed()) speedups.push_back(speed.speedup.value_or(1));
    }
    if (cases[index].named) {
      shown.push_back(index);
    } else if (!speedups.empty() && cases[index].depth == core::Depth::timed) {
      changed.emplace(std::ranges::min(speedups), index);
    }
  }
  const auto limit = shown.size() + most_changed_cases;
  for (const auto& [speedup, index] : changed) {
    if (shown.size() < limit) shown.push_back(index);
  }
  return shown;
}

std::string side_by_side(const core::Sweep& sweep) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const auto& cell) {
    auto& row = rows.emplace_back();
    for (const auto& report : sweep.reports) row.push_back(cell(report));
    row.push_back(name);
  };
  const auto& first = sweep.reports.front();
  add("", title_of);
  add("verdict", [](const core::Report& report) { return name_of(report.verdict); });
  for (std::size_t index = 0; index < first.workloads.size(); ++index) {
    if (first.workloads[index].is_suite) continue;
    add(first.workloads[index].name,
        [index](const core::Report& report) { return cell_of(report.workloads.at(index)); });
  }
  for (const auto index : cases_to_show(sweep)) {
    add(first.cases[index].id,
        [index](const core::Report& report) { return cell_of(report.cases.at(index)); });
  }
  return table(rows, std::string(sweep.reports.size() + 1, 'l'));
}

}  // namespace

std::string terminal_text(const core::Sweep& sweep, bool colour) {
  Strings deciding;
  std::string details;
  for (const auto& report : sweep.reports) {
    if (report.verdict == sweep.verdict) deciding.push_back(title_of(report));
    details += fmt::format("\n=== {} ===\n{}", util::printable(title_of(report)),
                           terminal_text(report, colour));
  }
  return verdict_text(sweep.verdict, colour) +
         util::printable(
             fmt::format("  at {}\n\n{}", util::join(deciding, "; "), side_by_side(sweep))) +
         details;
}

}  // namespace upgate::dashboards
