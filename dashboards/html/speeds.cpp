// The plots of each job's workloads, and of the cases that matter most.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dashboards/html/plots.hpp"
#include "dashboards/html/views.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"

namespace upgate::dashboards {
namespace {

// A row for speed_row.html. Its plot is added once the table's scale is known.
struct PlotRow {
  const core::Speed* speed;
  View row;
};

PlotRow plot_row(const core::Result& result, View row) {
  const auto& speed = result.speed;
  row.emplace("state", badge_of(result).view());
  if (!speed.is_settled() && speed.budget_needed)
    row["note"] = fmt::format("a budget of {:.0f} s would probably settle it",
                              rounded_up(*speed.budget_needed).count());
  return {&speed, std::move(row)};
}

std::vector<PlotRow> workload_rows(const core::Outcome& outcome, const core::Report& report,
                                   const Links& links) {
  std::vector<PlotRow> rows;
  for (const auto& workload : report.without_suites()) {
    auto row = speed_figures(workload.shown_speed(), workload.metric.has_value());
    const auto statuses = core::statuses_of(report, workload);
    if (statuses.baseline != statuses.candidate) {
      row["state"] = badge_of(statuses, {}).view();
    } else if (!workload.speed.change && statuses.candidate == core::Status::not_run) {
      row["state"] = Badge{"not timed"}.view();
    }
    row.update({{"name", workload_title(workload.name)},
                {"link", workload.uses.empty()
                             ? ""
                             : links.cases({{"job", outcome.name}, {"workload", workload.name}})},
                {"is_private", workload.facts.is_private},
                {"history", links.history({workload.id, true, workload.facts.is_private})}});
    rows.push_back(plot_row(workload, std::move(row)));
  }
  return rows;
}

// The named cases, and the cases that slowed down most, which an overall gain must not hide.
std::vector<PlotRow> case_rows(const core::Outcome& outcome, const core::Report& report,
                               const Links& links, std::size_t worst_cases) {
  std::vector<PlotRow> rows;
  for (const auto& [is_named, most] :
       {std::pair<bool, std::size_t>{true, 20}, {false, worst_cases}}) {
    std::vector<const core::CaseResult*> cases;
    for (const auto& result : report.cases) {
      if (result.named == is_named && (is_named || result.speed.change == Change::slower))
        cases.push_back(&result);
    }
    std::ranges::stable_sort(cases, {}, [](auto* result) { return result->speed.speedup; });
    for (const auto* result : std::span(cases).first(std::min(cases.size(), most))) {
      auto row = speed_figures(result->speed);
      row.update(
          {{"name", result->id}, {"is_case", true}, {"link", links.one_case(outcome, result->id)}});
      rows.push_back(plot_row(*result, std::move(row)));
    }
  }
  return rows;
}

// Each table has its own scale, or one case that is ten times slower would flatten the workloads.
View table_view(const core::Review& review, const Links& links, const char* title,
                const auto& rows_of) {
  std::vector<std::pair<View, std::vector<PlotRow>>> groups;
  std::vector<const core::Speed*> speeds;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    auto rows = rows_of(outcome, report, links);
    if (rows.empty()) continue;
    std::ranges::transform(rows, std::back_inserter(speeds), &PlotRow::speed);
    const auto setting =
        setting_text(report) + (report.emulated ? " · emulated, so not timed" : "");
    groups.emplace_back(View{{"job", outcome.name}, {"setting", setting}}, std::move(rows));
  }
  const bool has_timing = std::ranges::any_of(
      core::reported(review.outcomes), [](auto& job) { return job.second.timing.has_value(); });
  if (speeds.empty() || !has_timing) return {};
  const SpeedScale scale(speeds);
  View table{{"row_title", title}, {"ticks", scale.ticks()}};
  for (auto& [group, rows] : groups) {
    for (auto& [speed, row] : rows) {
      row["plot"] = scale.plot(*speed);
      group["rows"].push_back(std::move(row));
    }
    table["groups"].push_back(std::move(group));
  }
  return table;
}

}  // namespace

View speeds_view(const core::Review& review, const Links& links, std::size_t worst_cases) {
  const auto rows_of_cases = [&](auto& outcome, auto& report, auto& /*links*/) {
    return case_rows(outcome, report, links, worst_cases);
  };
  View view{{"of_workloads", table_view(review, links, "Workload", workload_rows)},
            {"of_cases",
             table_view(review, links, worst_cases > 0 ? "Named and worst cases" : "Named cases",
                        rows_of_cases)},
            {"timed_link", links.cases({{"show", "timed"}})}};
  view["has_tables"] = !view["of_workloads"].is_null() || !view["of_cases"].is_null();
  view["has_timed_cases"] = std::ranges::any_of(core::reported(review.outcomes), [](auto& each) {
    return std::ranges::any_of(each.second.cases,
                               [](auto& result) { return result.speed.speedup.has_value(); });
  });
  view["is_measured"] = view["has_tables"] == true || view["has_timed_cases"] == true;
  return view;
}

}  // namespace upgate::dashboards
