// The table of the workloads' and named cases' speeds.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// What stands in place of a speed.
std::string state_of(const core::Report& report, const core::Result& result) {
  const auto& [baseline, candidate] = result.sides;
  if (result.is_only_created())
    return report.dispatch_only ? "created on both sides" : "only created";
  if (result.ran_on_both()) return "ok, not timed";
  if (candidate.status == core::Status::not_run && baseline.status == candidate.status)
    return "not tested";
  return fmt::format("baseline {}, candidate {}", name_of(baseline.status),
                     name_of(candidate.status));
}

// A workload of cases has no status of its own until it is timed.
std::string state_of(const core::Report& report, const core::WorkloadResult& workload) {
  if (workload.is_hidden() && workload.sides.candidate.status == core::Status::not_run)
    return "not timed";
  if (workload.uses.empty()) return state_of(report, static_cast<const core::Result&>(workload));
  const std::size_t working = std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    return report.works_on_both(report.find_case(use.case_id));
  });
  const auto* verb = report.dispatch_only ? "created" : "right";
  return fmt::format("not timed; {} of {} {} on both sides", util::count_text(working),
                     util::counted(workload.uses.size(), "case"), verb);
}

// The change of implementation that has most to do with a workload's change of speed.
std::string main_cause(const core::Report& report, const core::WorkloadResult& workload) {
  if (!workload.speed.has_changed()) return {};
  const double sign = workload.speed.change == Change::slower ? 1 : -1;
  std::map<std::string, double> parts;
  double whole = 0;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const double part = sign * core::added_time(use, result.speed).value_or(0ns).count();
    parts[cases::primitive_of(result.id).substr(2) + " (" + implementation_text(result.sides) +
          ")"] += part;
    whole += part;
  }
  if (whole <= 0) return {};
  const auto& [name, part] =
      *std::ranges::max_element(parts, {}, [](auto& each) { return each.second; });
  return part > whole / 2 ? ", mostly in " + name : "";
}

std::string figure_text(const core::WorkloadResult& workload, Which which) {
  const auto& command = workload.facts.command;
  if (!workload.metric) return workload.speed.time ? time_text((*workload.speed.time)[which]) : "";
  const double value = (*workload.metric)[which];
  if (command && !command->benchmark_json.empty()) return time_text(util::Nanoseconds(value));
  // The word after the number in "latency: {} ms" is its unit.
  const auto pattern = command ? command->metric : "";
  const auto after = util::words(pattern.substr(std::min(pattern.find("{}"), pattern.size())));
  return util::number_text(value, 4) + (after.size() > 1 ? " " + after[1] : "");
}

// Rows with the speedup by which the worst are kept. A failure counts as the worst.
using RankedRows = std::vector<std::pair<double, Row>>;

double rank_of(const core::Result& result) {
  return result.speed.speedup.value_or(is_broken(result.sides.candidate.status) ? 0 : 1);
}

std::string fitted_table(Row head, RankedRows rows, std::size_t most, std::string_view alignment) {
  if (rows.empty()) return {};
  const auto count = rows.size();
  if (count > most) {
    std::ranges::stable_sort(rows, {}, &RankedRows::value_type::first);
    rows.resize(most - 1);
  }
  std::vector<Row> shown{std::move(head)};
  for (const auto& [rank, row] : rows) shown.push_back(row);
  return table(shown, alignment) +
         (count > most ? fmt::format("and {} more, of which none is worse\n", count - rows.size())
                       : "");
}

std::string one_report(const core::Report& report, std::size_t most_rows) {
  constexpr std::size_t longest_name = 44;
  RankedRows rows;
  for (const auto& workload : report.without_suites()) {
    const auto reading = workload.speed.reading();
    auto result = reading ? fmt::format("{}  {}{}", speedup_text(workload.speed), name_of(*reading),
                                        main_cause(report, workload))
                          : state_of(report, workload);
    if (workload.is_hidden() && workload.is_affected) result += "; affected";
    rows.push_back({rank_of(workload),
                    {workload.name, figure_text(workload, Which::baseline),
                     figure_text(workload, Which::candidate), result}});
  }
  for (const auto& result : report.named_cases()) {
    const auto& speed = result.speed;
    const auto reading = speed.reading();
    const auto time = [&](Which which) {
      return speed.time ? time_text((*speed.time)[which]) : "";
    };
    const auto state = reading ? fmt::format("{}  {}", speedup_text(speed), name_of(*reading))
                               : state_of(report, result);
    // Cases most often differ in their shapes, which come last.
    const auto& id = result.id;
    const bool fits = id.size() <= longest_name;
    const auto name =
        fits ? id
             : id.substr(0, longest_name / 3) + "…" + id.substr(id.size() - longest_name * 2 / 3);
    rows.push_back({rank_of(result),
                    {name, time(Which::baseline), time(Which::candidate),
                     state + ", " + implementation_text(result.sides) + (fits ? "" : ": " + id)}});
  }
  const auto* name = report.without_suites().empty() ? "case" : "workload";
  if (report.timing)
    return fitted_table({name, "baseline", "candidate", "speedup (95 % interval)"}, rows, most_rows,
                        "lrrl");
  for (auto& [rank, row] : rows) row = {row.front(), row.back()};
  return fitted_table({name, "result"}, rows, most_rows, "ll");
}

// The reports of a sweep differ only in these.
std::string column_title(const core::Review& review, const core::Outcome& outcome) {
  const bool is_sweep = outcome.name.starts_with(outcome.target + "/") &&
                        std::ranges::all_of(review.outcomes, [&](const core::Outcome& other) {
                          return other.target == outcome.target;
                        });
  const auto& report = outcome.report;
  if (!is_sweep || !report) return outcome.name;
  return util::join_filled({report->isa, util::counted(report->threads, "thread")}, ", ");
}

// Other cases are added if their speed changed in any report.
std::string side_by_side(const core::Review& review, std::size_t most_rows) {
  constexpr std::size_t most_changed_cases = 10;
  const auto columns = review.outcomes.size();
  RankedRows rows{{-1, Row(columns + 1, "verdict")}};
  RankedRows changed;
  std::map<std::string, std::pair<RankedRows*, std::size_t>> places;
  const auto enlist = [&](RankedRows& list, const std::string& name) {
    if (!places.try_emplace(name, &list, list.size()).second) return;
    list.emplace_back(INFINITY, Row(columns)).second.push_back(name);
  };
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& workload : report.without_suites()) enlist(rows, workload.name);
    for (const auto& result : report.cases) {
      if (result.named || (result.speed.has_changed() && result.depth == core::Depth::timed))
        enlist(result.named ? rows : changed, result.id);
    }
  }
  Row head;
  for (const auto& outcome : review.outcomes) {
    const auto column = head.size();
    head.push_back(column_title(review, outcome));
    const auto verdict = outcome.verdict();
    rows[0].second[column] = !verdict ? "running" : outcome.report ? name_of(*verdict) : "not run";
    if (!outcome.report) continue;
    const auto& report = *outcome.report;
    const auto fill = [&](const std::string& name, const core::Result& result, bool is_workload) {
      const auto place = places.find(name);
      if (place == places.end()) return;
      auto& [rank, row] = place->second.first->at(place->second.second);
      rank = std::min(rank, rank_of(result));
      const auto reading = result.speed.reading();
      row[column] = reading ? fmt::format("{} {}", speedup_text(result.speed), name_of(*reading))
                    : is_workload && !is_broken(result.sides.candidate.status)
                        ? "not timed"
                        : state_of(report, result);
    };
    for (const auto& workload : report.without_suites()) fill(workload.name, workload, true);
    for (const auto& result : report.cases) fill(result.id, result, false);
  }
  std::ranges::stable_sort(changed, {}, &RankedRows::value_type::first);
  changed.resize(
      std::min({changed.size(), most_changed_cases, most_rows - std::min(most_rows, rows.size())}));
  util::append(rows, changed);
  return fitted_table(head, rows, most_rows, std::string(columns + 1, 'l'));
}

}  // namespace

std::string speeds_section(const core::Review& review, std::size_t most_rows) {
  if (review.outcomes.size() > 1) return side_by_side(review, most_rows);
  const auto jobs = core::reported(review.outcomes);
  return jobs.empty() ? "" : one_report(jobs[0].second, most_rows);
}

}  // namespace upgate::dashboards
