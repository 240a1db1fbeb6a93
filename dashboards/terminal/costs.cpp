#include <fmt/core.h>

#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"

namespace upgate::dashboards {
namespace {

constexpr auto unknown = "not measured";

std::string times_text(const core::Speed& speed) {
  if (!speed.time) return unknown;
  return time_text(speed.time->baseline) + " → " + time_text(speed.time->candidate);
}

std::string sizes_text(std::optional<std::int64_t> before, std::optional<std::int64_t> after) {
  if (!before || !after) return unknown;
  return size_text(*before) + " → " + size_text(*after);
}

}  // namespace

std::string costs_section(const core::Report& report) {
  std::vector<Row> rows{{"creation", "first run", "peak memory", "scratchpad", "of"}};
  const auto add = [&](const std::string& name, const core::Result& result) {
    const auto& [baseline, candidate] = result.sides;
    if (!result.ran_on_both()) return;
    rows.push_back({times_text(result.creation), times_text(result.first_run),
                    sizes_text(baseline.peak_memory, candidate.peak_memory),
                    sizes_text(baseline.scratchpad, candidate.scratchpad), name});
  };
  for (const auto& workload : report.workloads) {
    if (!workload.facts.is_counted && !workload.facts.command) add(workload.name, workload);
  }
  for (const auto& result : report.cases) {
    if (result.named) add(result.id, result);
  }
  const auto& [baseline, candidate] = report.installs;
  if (!baseline.size || !candidate.size) return {};
  return fmt::format("Beside speed, baseline → candidate\n{}  library size {}\n",
                     rows.size() > 1 ? table(rows, "lllll", "  ") : "",
                     sizes_text(baseline.size, candidate.size));
}

}  // namespace upgate::dashboards
