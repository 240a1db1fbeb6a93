// One case's page.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "dashboards/html/plots.hpp"
#include "dashboards/html/trace_difference.hpp"
#include "dashboards/html/views.hpp"
#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

View sides_view(const core::CaseResult& result) {
  using core::Side;
  auto rows = View::array();
  const auto add_texts = [&](const char* name, const View& texts) {
    if (!texts.value("baseline", "").empty() || !texts.value("candidate", "").empty())
      rows.push_back(
          {{"name", name}, {"baseline", texts["baseline"]}, {"candidate", texts["candidate"]}});
  };
  const auto add = [&](const char* name, const auto& text_of) {
    add_texts(name, {{"baseline", std::invoke(text_of, result.sides.baseline)},
                     {"candidate", std::invoke(text_of, result.sides.candidate)}});
  };
  add("Status", [](const Side& side) {
    const auto count = fmt::format(" ({} of {} launches failed)", side.failures, side.launches);
    if (side.is_only_created()) return std::string("only created");
    return util::replace_all(name_of(side.status), "-", " ") + (side.failures > 0 ? count : "");
  });
  add("Detail", &Side::detail);
  add("Implementation", &Side::implementation);
  add_texts("Time", speed_figures(result.speed));
  add_texts("Creation", speed_figures(result.creation));
  add_texts("First run", speed_figures(result.first_run));
  add("Peak memory",
      [](const Side& side) { return side.peak_memory ? size_text(*side.peak_memory) : ""; });
  add("Scratchpad",
      [](const Side& side) { return side.scratchpad ? size_text(*side.scratchpad) : ""; });
  add("Instructions", [](const Side& side) {
    return side.instructions ? util::count_text(*side.instructions) : "";
  });
  add("Outputs checked", [](const Side& side) {
    return side.checked ? std::array{"all", "a sample", "none"}.at(*side.checked) : "";
  });
  return rows;
}

View samples_view(const core::CaseResult& result) {
  if (result.observations.empty()) return {};
  Chart chart;
  View rows;
  for (const auto& [time, log_ratio, creation, first_run, timed, metric] : result.observations) {
    const auto launch = std::to_string(chart.columns.size() + 1);
    chart.columns.push_back(
        {launch,
         {{Which::baseline, time.baseline.count()}, {Which::candidate, time.candidate.count()}}});
    rows.push_back(speed_figures({.speedup = std::exp(log_ratio), .time = time}));
    rows.back()["launch"] = launch;
  }
  return {{"chart", chart.view()}, {"count", util::counted(rows.size(), "pair")}, {"rows", rows}};
}

// A verbose line ends in the time of one traced run, which is too rough to show.
std::string without_time(const std::string& trace) {
  const auto comma = trace.rfind(',');
  return util::parse_number<double>(trace.substr(comma + 1)) ? trace.substr(0, comma) : trace;
}

View traces_view(const core::Sides<core::Side>& sides) {
  const core::Sides<std::string> lines{without_time(sides.baseline.trace),
                                       without_time(sides.candidate.trace)};
  if (lines.baseline.empty() && lines.candidate.empty()) return {};
  if (lines.baseline == lines.candidate) return {{"same", lines.baseline}};
  auto pieces = difference_of(lines);
  View view;
  for (const auto which : core::both) {
    if (lines[other(which)].empty()) pieces[which] = {Piece{lines[which]}};
    const auto line = util::map(pieces[which], [](const Piece& piece) {
      return View{{"text", piece.text}, {"differs", piece.differs}};
    });
    view["lines"].push_back({{"side", capitalised(name_of(which))},
                             {"is_baseline", which == Which::baseline},
                             {"pieces", line}});
  }
  return view;
}

}  // namespace

View case_view(const ListedCase& listed, const Links& links) {
  const auto& result = *listed.result;
  const auto& report = *listed.report;
  // A report from before `command` was stored has only its findings' reproducers.
  const auto own = command_view(
      "upgate", report.command.empty() ? "" : report.reproducer({"--case", result.id}, &result));
  View view{{"id", result.id},
            {"job", listed.outcome->name},
            {"setting",
             result.threads ? setting_text(report.isa, *result.threads) : setting_text(report)},
            {"uses", listed.uses_text()},
            {"state", listed.badge().view()},
            {"speed", result.speed.speedup ? speedup_text(result.speed) : ""},
            {"sides", sides_view(result)},
            {"samples", samples_view(result)},
            {"traces", traces_view(result.sides)},
            {"history", links.history({result.id})},
            {"reproducer", listed.findings.empty() ? own : View()},
            {"failures", View::array()},
            {"cards", View::array()}};
  for (const auto which : core::both) {
    if (auto symptom = symptom_view(result.sides[which].symptom);
        is_broken(result.sides[which].status) && !symptom.is_null())
      view["failures"].push_back({{"side", name_of(which)}, {"symptom", symptom}});
  }
  for (const auto* finding : listed.findings) {
    // A finding may cover many cases. Its summary and commands then describe only the first case.
    auto card = finding_view({{finding}, finding->cases.size(), 0, listed.outcome}, links);
    if (finding->case_id == result.id) {
      card["case"] = nullptr;
      if (!view["failures"].empty())
        card.update({{"symptom", nullptr}, {"has_details", !finding->benchdnn.empty()}});
    } else if (!own.is_null()) {
      const auto& [before, after] = result.sides;
      card.update({{"case", nullptr},
                   {"summary", finding->origin == Origin::fixed ? before.detail : after.detail},
                   {"has_details", false},
                   {"reproducer", own}});
    }
    view["cards"].push_back(std::move(card));
  }
  return view;
}

}  // namespace upgate::dashboards
