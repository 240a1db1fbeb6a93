// The page of a bisection or a recommendation.
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/search.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

View change_view(const core::Transition& change,
                 const std::function<std::string(const std::string&)>& link_to) {
  const auto& finding = change.finding;
  std::string commits;
  for (const auto& commit : change.commits) commits += commit_line(commit) + "\n";
  return {{"tone", tone_name(finding.is_worse() ? Tone::bad : Tone::good)},
          {"heading", capitalised(change_title(change)) + " " + where_it_changed(change)},
          {"subject", finding.subject()},
          {"commits", util::trim(commits + more_text(change.commit_count, change.commits.size()))},
          {"limit", change.limit},
          {"releases", releases_text(change)},
          {"summary", finding.summary},
          {"shrunk", change.shrunk},
          {"bug_report", change.bug_report.empty() ? "" : link_to(change.bug_report)},
          {"reproducer", command_view("upgate", finding.reproducer)},
          {"narrowing", command_view("bisect", change.next)}};
}

View cell_view(const core::Recommendation::Cell& cell) {
  const auto badge =
      cell.status == core::Status::ok && cell.speed.change
          ? badge_of({cell.status, cell.status}, cell.speed)
          : Badge{name_of(cell.status), is_broken(cell.status) ? Tone::bad : Tone::plain};
  return {{"state", badge.view()}, {"figure", cell.speed.speedup ? speedup_text(cell.speed) : ""}};
}

View matrix_view(const core::Recommendation& found) {
  View matrix{{"legend", View::array()}};
  View first{{"version", found.baseline.text()}, {"standing", Badge{"baseline"}.view()}};
  const auto names = column_names(found);
  for (std::size_t index = 0; const auto& subject : found.subjects) {
    const auto& name = names[index++];
    matrix["columns"].push_back(name);
    first["cells"].push_back(cell_view({subject.on_baseline}));
    if (name != subject.name)
      matrix["legend"].push_back(
          {{"name", name + (subject.is_required ? ", required" : "")}, {"case", subject.name}});
  }
  matrix["rows"].push_back(first);
  for (std::size_t index = 0; const auto& choice : found.choices) {
    const auto tone = found.chosen == index             ? Tone::good
                      : choice.verdict == Verdict::pass ? Tone::plain
                                                        : badge_of(choice.verdict).tone;
    View row{{"version", choice.install.text()},
             {"standing", Badge{standing_of(found, index++), tone}.view()},
             {"objections", choice.objections}};
    for (const auto& cell : choice.cells) row["cells"].push_back(cell_view(cell));
    matrix["rows"].push_back(row);
  }
  return matrix;
}

}  // namespace

View search_view(const core::Inquiry& inquiry,
                 const std::function<std::string(const std::string&)>& link_to) {
  View view{{"headline", capitalised(inquiry.obstacle)}};
  const auto add_notes = [&](const char* title, const std::vector<core::NotTested>& notes) {
    View rows;
    for (const auto& note : notes) rows.push_back({{"what", note.what}, {"reason", note.reason}});
    if (!notes.empty()) view["notes"].push_back({{"heading", title}, {"rows", rows}});
  };
  if (const auto& found = inquiry.recommendation) {
    add_notes("Skipped", found->skipped);
    view.update({{"headline", capitalised(found->reason)},
                 {"machine", machine_text(found->cpu, found->isa, found->threads)},
                 {"matrix", matrix_view(*found)}});
  }
  if (const auto& found = inquiry.bisection) {
    view.update(
        {{"headline", capitalised(found->reason)},
         {"machine", machine_text(found->cpu, found->isa, found->threads) + builds_text(*found)}});
    for (const auto& change : found->changes)
      view["changes"].push_back(change_view(change, link_to));
    add_notes("Skipped", found->skipped);
    add_notes("Notes", found->notes);
  }
  return view;
}

}  // namespace upgate::dashboards
