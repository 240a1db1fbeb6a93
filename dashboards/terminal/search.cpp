// Bisections and recommendations, for a terminal.
#include <fmt/core.h>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/search.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_gains = 12;

std::string transition_text(const core::Transition& change) {
  std::vector<Row> rows;
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty()) rows.push_back({name, text});
  };
  for (const auto& commit : change.commits) add(rows.empty() ? "commit" : "", commit_line(commit));
  add("", util::trim(more_text(change.commit_count, core::Transition::most_listed)));
  add("a range", change.limit);
  add("releases", releases_text(change));
  add("seen", change.finding.summary);
  add("reproduce", change.finding.reproducer);
  add("narrow it", change.next);
  add("smallest", change.shrunk);
  add("bug report", change.bug_report);
  return fmt::format("{} {}\n    {}\n{}", change_title(change), where_it_changed(change),
                     change.finding.subject(), table(rows, "ll", "    "));
}

std::string notes_text(const char* title, const std::vector<core::NotTested>& notes) {
  std::string text;
  for (const auto& note : notes) text += fmt::format("  {}\n      {}\n", note.what, note.reason);
  return text.empty() ? text : fmt::format("{}\n{}", title, text);
}

std::string matrix_entry(const core::Recommendation::Cell& cell) {
  const auto reading = cell.speed.reading();
  if (!reading || cell.status != core::Status::ok) return name_of(cell.status);
  return fmt::format("{} {}", speedup_text(cell.speed), name_of(*reading));
}

std::string with_verdict(core::Verdict verdict, std::array<const char*, 3> words, bool colour,
                         const Strings& sections) {
  return verdict_text(verdict, colour, words) + "  " +
         util::printable(util::join_filled(sections, "\n"));
}

}  // namespace

std::string terminal_text(const core::Bisection& bisection, bool colour) {
  Strings sections{bisection.reason + "\n"};
  std::vector<core::NotTested> gains;
  for (const auto& change : bisection.changes) {
    // A suite can have hundreds of improvements, so they get a short list.
    if (!change.finding.is_worse() && !change.finding.workload.empty() &&
        !change.finding.case_id.empty() && change.commits.empty()) {
      gains.push_back(
          {change_title(change) + " " + where_it_changed(change), change.finding.subject()});
    } else {
      sections.push_back(transition_text(change));
    }
  }
  const auto more_gains = more_text(gains.size(), most_gains);
  gains.resize(std::min(gains.size(), most_gains));
  sections.push_back(notes_text("Cases of workloads that got better", gains) + more_gains);
  const auto footer =
      machine_text(bisection.cpu, bisection.isa, bisection.threads) + builds_text(bisection);
  util::append(sections, {notes_text("Skipped", bisection.skipped),
                          notes_text("Notes", bisection.notes), footer});
  return with_verdict(bisection.verdict, {"DONE", "FAIL", "UNDECIDED"}, colour, sections);
}

std::string terminal_text(const core::Recommendation& recommendation, bool colour) {
  std::vector<Row> rows{{"version", ""}, {recommendation.baseline.text(), "baseline"}};
  std::string legend;
  const auto names = column_names(recommendation);
  for (std::size_t index = 0; const auto& subject : recommendation.subjects) {
    rows[0].push_back(names[index++]);
    rows[1].emplace_back(name_of(subject.on_baseline));
    if (rows[0].back() != subject.name)
      legend += fmt::format("{}: {}{}\n", rows[0].back(), subject.name,
                            subject.is_required ? " (required)" : "");
  }
  std::vector<core::NotTested> objections;
  for (std::size_t index = 0; const auto& choice : recommendation.choices) {
    auto& row = rows.emplace_back(Row{choice.install.text(), standing_of(recommendation, index++)});
    for (const auto& cell : choice.cells) row.push_back(matrix_entry(cell));
    if (!choice.objections.empty())
      objections.push_back({choice.install.text(), util::join(choice.objections, "\n      ")});
  }
  return with_verdict(
      recommendation.verdict, {"FOUND", "NONE", "UNDECIDED"}, colour,
      {recommendation.reason + "\n", table(rows, std::string(rows[0].size(), 'l')), legend,
       notes_text("Why not", objections), notes_text("Skipped", recommendation.skipped),
       machine_text(recommendation.cpu, recommendation.isa, recommendation.threads)});
}

}  // namespace upgate::dashboards
