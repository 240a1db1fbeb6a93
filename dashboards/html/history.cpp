// A workload or a case across versions.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/versions/release.hpp"
#include "dashboards/html/plots.hpp"
#include "dashboards/html/version_chain.hpp"
#include "dashboards/html/views.hpp"
#include "util/ranges.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

using HistoryEntries = std::vector<const core::HistoryEntry*>;  // newest first

constexpr std::size_t machines_on_a_page = 6, most_listed_runs = 20;

// The builds on which it failed, and was never timed, each with its status.
std::map<core::Build, core::Status> broken_builds(const HistoryEntries& entries,
                                                  const std::vector<PlacedBuild>& timed) {
  constexpr std::size_t most_broken = 10;
  std::map<core::Build, core::Status> broken;
  for (const auto* entry : entries) {
    for (const auto which : core::both) {
      const auto status = entry->point.statuses[which];
      const auto& build = entry->run.builds[which];
      if (status != core::Status::ok && status != core::Status::not_run &&
          broken.size() < most_broken &&
          std::ranges::none_of(timed, [&](auto& each) { return *each.build == build; }))
        broken.emplace(build, status);
    }
  }
  return broken;
}

View versions_view(const HistoryEntries& entries) {
  const auto builds = place_builds(entries);
  if (builds.size() < 2) return {};
  std::multimap<decltype(core::numbers_in("")), std::pair<Chart::Column, View>> by_version;
  for (const auto& [build, speedup, interval, steps] : builds) {
    auto row = speed_figures(
        {.speedup = speedup, .interval = steps > 0 ? std::optional(interval) : std::nullopt});
    row.update({{"version", build->version}, {"spec", build->spec}, {"steps", steps}});
    by_version.insert({core::numbers_in(build->version),
                       {{build->version, {{Which::candidate, speedup, interval}}}, row}});
  }
  const auto broken = broken_builds(entries, builds);
  for (const auto& [build, status] : broken) {
    const View row{{"version", build.version}, {"spec", build.spec}, {"speedup", name_of(status)}};
    by_version.insert({core::numbers_in(build.version), {{build.version + " ✕"}, row}});
  }
  Chart chart{.is_line = true};
  View rows;
  for (const auto& [version, entry] : by_version) {
    chart.columns.push_back(entry.first);
    rows.push_back(entry.second);
  }
  return {{"first", builds[0].build->spec},
          {"chart", chart.view()},
          {"rows", rows},
          {"has_broken", !broken.empty()}};
}

View machine_view(HistoryEntries entries, const Links& links) {
  const auto& machine = entries.front()->run.machine;
  View view{{"runner", machine.runner},
            {"row_title", "Versions"},
            {"cpu", machine.cpu},
            {"setting", machine.target + " · " + setting_text(machine.isa, machine.threads)},
            {"count", util::counted(entries.size(), "comparison")},
            {"is_cut", entries.size() > most_listed_runs},
            {"versions", versions_view(entries)}};
  entries.resize(std::min(entries.size(), most_listed_runs));
  const SpeedScale scale(util::map(entries, [](auto* entry) { return &entry->point.speed; }));
  view["ticks"] = scale.ticks();
  for (const auto* entry : entries) {
    const auto& [run, point] = *entry;
    const bool has_broken = point.statuses.baseline != point.statuses.candidate;
    auto row = speed_figures(point.speed, point.is_metric);
    row.update(
        {{"name", run.builds.baseline.spec + " → " + run.builds.candidate.spec},
         {"link", links.to("comparisons/" + std::to_string(run.comparison))},
         {"note", "Comparison " + std::to_string(run.comparison)},
         {"is_case", false},
         {"plot", scale.plot(point.speed)},
         {"state", badge_of(point.statuses, has_broken ? core::Speed{} : point.speed).view()}});
    view["rows"].push_back(std::move(row));
  }
  return view;
}

}  // namespace

View history_view(const std::vector<core::HistoryEntry>& entries, std::size_t page,
                  const core::Series& series, const Links& links) {
  std::map<core::Machine, std::size_t> places;
  std::vector<HistoryEntries> machines;
  for (const auto& entry : entries) {
    const auto [place, is_new] = places.try_emplace(entry.run.machine, machines.size());
    if (is_new) machines.emplace_back();
    machines[place->second].push_back(&entry);
  }
  const auto pages =
      std::max<std::size_t>(1, (machines.size() + machines_on_a_page - 1) / machines_on_a_page);
  page = std::clamp<std::size_t>(page, 1, pages);
  const auto link_to = [&](std::size_t number) {
    return number < 1 || number > pages ? ""
                                        : links.history(series) + "&page=" + std::to_string(number);
  };
  View view{{"machines", View::array()},
            {"has_pages", pages > 1},
            {"previous", link_to(page - 1)},
            {"next", link_to(page + 1)}};
  const auto end = std::min(machines.size(), page * machines_on_a_page);
  for (auto index = (page - 1) * machines_on_a_page; index < end; ++index)
    view["machines"].push_back(machine_view(machines[index], links));
  return view;
}

}  // namespace upgate::dashboards
