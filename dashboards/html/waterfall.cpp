#include "dashboards/html/waterfall.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "dashboards/html/labels.hpp"
#include "dashboards/html/plots.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_steps = 7, most_shown_switches = 30, most_shown_cases = 40;

View waterfall_rows(const Waterfall& waterfall, const Parameters& filter, const Links& links) {
  const auto [start, end] = waterfall.time;
  auto longest = std::max(start, end);
  auto lowest = util::Nanoseconds{};
  auto level = start;
  for (const auto& step : waterfall.steps) {
    level += step.added;
    longest = std::max(longest, level);
    lowest = std::min(lowest, level);
  }
  View rows;
  const auto add = [&](View row, util::Nanoseconds from, util::Nanoseconds to) {
    const auto span = longest - lowest;
    row["x"] = percent_text((std::min(from, to) - lowest) / span);
    row["width"] = percent_text(std::chrono::abs(to - from) / span);
    row["end"] = percent_text((to - lowest) / span);
    rows.push_back(std::move(row));
  };
  add({{"label", "Baseline"}, {"kind", "total"}, {"time", time_text(start)}}, {}, start);
  level = start;
  for (const auto& [names, added, cases, confirmed] : waterfall.steps) {
    auto parameters = filter;
    parameters["implementation"] = implementation_text(names);
    const bool is_rest = names.baseline.empty() && names.candidate.empty();
    add({{"label", is_rest ? "Other implementations" : implementation_text(names)},
         {"step_link", is_rest ? "" : links.cases(parameters)},
         {"note",
          fmt::format("{}{}, {}", is_rest || names.baseline != names.candidate ? "" : "unchanged; ",
                      util::counted(cases, "case"),
                      confirmed > 0 ? util::count_text(confirmed) + " changed speed"
                                    : "no change confirmed")},
         {"kind", confirmed == 0      ? "noise"
                  : added.count() > 0 ? "bad"
                                      : "good"},
         {"time", added_text(added)}},
        level, level + added);
    level += added;
  }
  if (std::chrono::abs(waterfall.unexplained) >= 1ns) {
    add({{"label", "Not explained by single cases"},
         {"kind", "noise"},
         {"time", added_text(waterfall.unexplained)}},
        level, end);
  }
  add({{"label", "Candidate"},
       {"note", "the baseline’s time over the speedup"},
       {"kind", "total"},
       {"time", time_text(end)}},
      {}, end);
  return rows;
}

// Each timed case's calls and time, the largest change first.
View calls_view(const core::Outcome& outcome, const core::Report& report,
                const core::WorkloadResult& workload, const Links& links) {
  std::multimap<util::Nanoseconds, View, std::greater<>> ranked;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const auto added = core::added_time(use, result.speed);
    if (!added) continue;
    const auto calls = static_cast<double>(use.calls);
    const auto before =
        use.time ? use.time->baseline
                 : calls * result.speed.time.value_or(core::Sides<util::Nanoseconds>{}).baseline;
    const auto product = [&](util::Nanoseconds all) {
      return fmt::format("{} × {} = {}", util::count_text(use.calls), time_text(all / calls),
                         time_text(all));
    };
    ranked.emplace(
        std::chrono::abs(*added),
        View{{"id", result.id},
             {"layer", util::join_filled({use.layer, implementation_text(result.sides)}, " · ")},
             {"link", links.one_case(outcome, result.id)},
             {"baseline", product(before)},
             {"candidate", product(before + *added)},
             {"added", added_text(*added)}});
  }
  View view{{"count", util::count_text(ranked.size())},
            {"more", ranked.size() > most_shown_cases
                         ? links.cases({{"job", outcome.name}, {"workload", workload.name}})
                         : ""}};
  for (auto& [size, row] : ranked) {
    if (view["uses"].size() < most_shown_cases) view["uses"].push_back(std::move(row));
  }
  return view;
}

std::string why_no_waterfall(const core::WorkloadResult& workload) {
  if (workload.is_hidden()) return "its cases are private";
  if (workload.facts.command) return "a command is timed only as a whole";
  return workload.speed.time ? "none of its cases was timed" : "it was not timed";
}

// The changes of implementation in all cases and commands, whether or not the speed changed.
View switches_view(const core::Outcome& outcome, const core::Report& report, const Links& links) {
  std::map<std::pair<std::string, std::string>, std::size_t> counts;  // by command, and change
  for (const auto& result : report.cases) {
    if (result.has_switched()) ++counts[{"", implementation_text(result.sides)}];
  }
  for (const auto& workload : report.workloads) {
    if (!workload.kernels) continue;
    for (const auto& change : *workload.kernels)
      ++counts[{workload.name, implementation_text(change.implementation)}];
  }
  std::multimap<std::size_t, View, std::greater<>> ranked;
  for (const auto& [key, count] : counts) {
    const auto& [command, text] = key;
    const auto link = links.cases({{"job", outcome.name}, {"implementation", text}});
    ranked.emplace(
        count, View{{"change", text},
                    {"link", command.empty() ? link : ""},
                    {"count", command.empty() ? util::counted(count, "case")
                                              : util::counted(count, "shape") + " of " + command}});
  }
  View view{
      {"job", outcome.name}, {"count", util::count_text(ranked.size())}, {"rows", View::array()}};
  for (auto& [count, row] : ranked) {
    if (view["rows"].size() < most_shown_switches) view["rows"].push_back(std::move(row));
  }
  view["more"] = ranked.size() > most_shown_switches
                     ? links.cases({{"job", outcome.name}, {"show", "switched"}})
                     : "";
  return view;
}

}  // namespace

std::optional<Waterfall> waterfall_of(const core::Report& report,
                                      const core::WorkloadResult& workload) {
  if (!workload.speed.time || !workload.speed.speedup) return std::nullopt;
  std::map<std::pair<std::string, std::string>, Waterfall::Step> groups;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const auto& speed = result.speed;
    const auto added = core::added_time(use, speed);
    if (!added) continue;
    const auto& [before, after] = result.sides;
    auto& step = groups[{before.implementation, after.implementation}];
    step.implementation = {before.implementation, after.implementation};
    step.added += *added;
    ++step.cases;
    step.confirmed += speed.has_changed() ? 1 : 0;
  }
  if (groups.empty()) return std::nullopt;

  const auto start = workload.speed.time->baseline;
  Waterfall waterfall{{start, start / *workload.speed.speedup}};
  waterfall.unexplained = waterfall.time.candidate - waterfall.time.baseline;
  auto& steps = waterfall.steps;
  for (const auto& [key, step] : groups) {
    steps.push_back(step);
    waterfall.unexplained -= step.added;
  }
  std::ranges::stable_sort(steps, std::greater{},
                           [](const auto& step) { return std::chrono::abs(step.added); });
  Waterfall::Step rest;
  const auto is_minor = [&](const Waterfall::Step& step) {
    return steps.size() > most_steps ||
           (step.confirmed == 0 && std::chrono::abs(step.added) < start / 1000);
  };
  for (; steps.size() > 1 && is_minor(steps.back()); steps.pop_back()) {
    rest.added += steps.back().added;
    rest.cases += steps.back().cases;
    rest.confirmed += steps.back().confirmed;
  }
  std::ranges::stable_partition(steps, [](const auto& step) { return step.added.count() > 0; });
  if (rest.cases > 0) steps.push_back(rest);
  return waterfall;
}

View time_view(const core::Review& review, const Links& links) {
  View view{{"waterfalls", View::array()}, {"lacking", View::array()}, {"switches", View::array()}};
  // Workloads whose speed changed come first, and are unfolded.
  std::multimap<double, View> worst_first;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    const auto where = review.outcomes.size() > 1 ? " on " + outcome.name : "";
    for (const auto& workload : report.workloads) {
      if (workload.is_suite || !report.timing) continue;
      const auto title = workload_title(workload.name) + where;
      const auto& speed = workload.speed;
      if (const auto waterfall = waterfall_of(report, workload)) {
        worst_first.emplace(
            speed.has_changed() ? speed.speedup.value_or(1) : INFINITY,
            View{{"name", title},
                 {"change", change_text(speed)},
                 {"is_open", speed.has_changed()},
                 {"calls", calls_view(outcome, report, workload, links)},
                 {"rows",
                  waterfall_rows(*waterfall, {{"job", outcome.name}, {"workload", workload.name}},
                                 links)}});
      } else {
        view["lacking"].push_back({{"name", title}, {"reason", why_no_waterfall(workload)}});
      }
    }
    if (auto switches = switches_view(outcome, report, links); !switches["rows"].empty())
      view["switches"].push_back(std::move(switches));
  }
  for (auto& [rank, each] : worst_first) view["waterfalls"].push_back(std::move(each));
  if (!worst_first.empty()) view["waterfalls"][0]["is_open"] = true;
  return std::ranges::all_of(view, &View::empty) ? View() : view;
}

}  // namespace upgate::dashboards
