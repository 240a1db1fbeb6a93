#include "dashboards/search.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "dashboards/markup.hpp"
#include "dashboards/table.hpp"
#include "dashboards/terminal.hpp"

namespace upgate::dashboards {
namespace {

std::string releases_text(const core::Transition& change) {
  if (!change.releases) return {};
  return fmt::format("{} → {}", core::Tried{change.releases->baseline}.text(),
                     core::Tried{change.releases->candidate}.text());
}

std::string transition_text(const core::Transition& change) {
  std::vector<Row> rows;
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty()) rows.push_back({name, text});
  };
  for (const auto& commit : change.commits) add(rows.empty() ? "commit" : "", commit_line(commit));
  add("", core::trim(more_text(change.commit_count, core::Transition::most_listed)));
  add("a range", change.limit);
  add("releases", releases_text(change));
  add("seen", change.finding.summary);
  add("reproduce", change.finding.reproducer);
  add("narrow it", change.next);
  add("smallest", change.shrunk);
  add("bug report", change.bug_report);
  return fmt::format("{} {}\n    {}\n{}", title_of(change), where_it_changed(change),
                     what_changed(change), table(rows, "ll", "    "));
}

std::string notes_text(const char* title, const std::vector<core::NotTested>& notes) {
  std::string text;
  for (const auto& note : notes) text += fmt::format("  {}\n      {}\n", note.what, note.reason);
  return text.empty() ? text : fmt::format("{}\n{}", title, text);
}

template <class Search>
std::string machine_text(const Search& search) {
  if (search.cpu.empty()) return {};
  return fmt::format("On {}, {}{}.\n", search.cpu, search.isa.empty() ? "" : search.isa + ", ",
                     core::counted(search.threads, "thread"));
}

std::string with_verdict(core::Verdict verdict, std::array<const char*, 3> words, bool colour,
                         std::vector<std::string> sections) {
  std::erase(sections, "");
  return core::replace_all(verdict_text(verdict, colour), core::upper(name_of(verdict)),
                           words.at(static_cast<std::size_t>(verdict))) +
         "  " + core::printable(core::join(sections, "\n"));
}

}  // namespace

std::string title_of(const core::Transition& change) {
  const auto& finding = change.finding;
  if (finding.kind == core::Kind::slower || finding.kind == core::Kind::faster)
    return name_of(finding.kind);
  if (finding.kind == core::Kind::unsupported)
    return finding.origin == core::Origin::fixed ? "gained support" : "lost support";
  return fmt::format("{} {}", name_of(finding.origin), name_of(finding.kind));
}

std::string what_changed(const core::Transition& change) {
  const auto& finding = change.finding;
  return finding.case_id.empty() ? finding.workload : finding.case_id;
}

std::string where_it_changed(const core::Transition& change) {
  if (const auto* culprit = change.culprit()) {
    return fmt::format(culprit->is_dropped
                           ? fmt::runtime("without commit {}, which only the older branch has")
                           : fmt::runtime("with commit {}"),
                       culprit->id.substr(0, 12));
  }
  const auto ends =
      fmt::format("from {} to {}", change.ends.baseline.text(), change.ends.candidate.text());
  if (change.commit_count > 0)
    return fmt::format("somewhere in {} commits {}", change.commit_count, ends);
  return change.limit.empty() ? ends : "somewhere " + ends;
}

std::string commit_line(const core::Commit& commit) {
  return fmt::format("{} {}", commit.id.substr(0, 12), commit.subject);
}

std::string text_of(const core::Recommendation::Cell& cell) {
  if (!cell.speed.change || cell.status != core::Status::ok) return name_of(cell.status);
  return fmt::format("{} {}", speedup_text(cell.speed), name_of(*cell.speed.change));
}

std::string standing_of(const core::Recommendation& recommendation, std::size_t choice) {
  if (recommendation.chosen == choice) return "take it";
  return std::array{"would do", "no", "undecided"}.at(
      static_cast<std::size_t>(recommendation.choices.at(choice).verdict));
}

std::string terminal_text(const core::Bisection& bisection, bool colour) {
  std::vector<std::string> sections{bisection.reason + "\n"};
  for (const auto& change : bisection.changes) sections.push_back(transition_text(change));
  auto footer = machine_text(bisection);
  if (bisection.builds > 0) {
    footer += core::counted(bisection.builds, "build");
    footer += bisection.build_options.empty()
                  ? ".\n"
                  : fmt::format(", with {}; --all-primitives builds everything.\n",
                                core::join(bisection.build_options, " and "));
  }
  sections.insert(sections.end(), {notes_text("Skipped", bisection.skipped),
                                   notes_text("Notes", bisection.notes), footer});
  return with_verdict(bisection.verdict, {"DONE", "FAIL", "UNDECIDED"}, colour, sections);
}

// A line for each version and a column for each subject, whose names are too long to head it.
std::string terminal_text(const core::Recommendation& recommendation, bool colour) {
  std::vector<Row> rows{{"version", ""}, {recommendation.baseline.text(), "baseline"}};
  std::string legend;
  for (std::size_t number = 1; const auto& subject : recommendation.subjects) {
    const bool is_case = subject.name.starts_with("--");
    rows[0].push_back(is_case ? fmt::format("case {}", number++) : subject.name);
    rows[1].emplace_back(name_of(subject.on_baseline));
    if (is_case)
      legend += fmt::format("{}: {}{}\n", rows[0].back(), subject.name,
                            subject.is_required ? " (required)" : "");
  }
  std::vector<core::NotTested> objections;
  for (std::size_t index = 0; const auto& choice : recommendation.choices) {
    auto& row = rows.emplace_back(Row{choice.install.text(), standing_of(recommendation, index++)});
    for (const auto& cell : choice.cells) row.push_back(text_of(cell));
    if (!choice.objections.empty())
      objections.push_back({choice.install.text(), core::join(choice.objections, "\n      ")});
  }
  return with_verdict(recommendation.verdict, {"FOUND", "NONE", "UNDECIDED"}, colour,
                      {recommendation.reason + "\n", table(rows, std::string(rows[0].size(), 'l')),
                       legend, notes_text("Why not", objections), machine_text(recommendation)});
}

std::vector<std::string> markdown_entries(const core::Bisection& bisection) {
  constexpr std::size_t most_commits = 5;
  std::vector<std::string> entries;
  for (const auto& change : bisection.changes) {
    auto& entry = entries.emplace_back(fmt::format("- **{}** {}: {}\n", title_of(change),
                                                   prose(where_it_changed(change)),
                                                   code(what_changed(change))));
    if (change.commit_count <= most_commits) {
      for (const auto& commit : change.commits) entry += "  - " + code(commit_line(commit)) + "\n";
    }
    if (change.releases) entry += "  - Releases: " + code(releases_text(change)) + "\n";
    if (!change.limit.empty()) entry += "  - Only a range: " + prose(change.limit) + "\n";
    if (!change.shrunk.empty()) entry += "  - Smallest case: " + code(change.shrunk) + "\n";
  }
  return entries;
}

}  // namespace upgate::dashboards
