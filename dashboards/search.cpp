#include "dashboards/search.hpp"

#include <fmt/core.h>

#include "dashboards/markdown/markup.hpp"
#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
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
  if (!cell.speed.change || cell.status != core::Status::ok) return name_of(cell.status);
  return fmt::format("{} {}", speedup_text(cell.speed), name_of(*cell.speed.change));
}

std::string with_verdict(core::Verdict verdict, std::array<const char*, 3> words, bool colour,
                         const std::vector<std::string>& sections) {
  return util::replace_all(verdict_text(verdict, colour), util::upper(name_of(verdict)),
                           words.at(static_cast<std::size_t>(verdict))) +
         "  " + util::printable(util::join_filled(sections, "\n"));
}

}  // namespace

std::string change_title(const core::Transition& change) {
  const auto& finding = change.finding;
  if (finding.is_of_speed()) return name_of(finding.kind);
  if (finding.kind == core::Kind::unsupported)
    return finding.origin == core::Origin::fixed ? "gained support" : "lost support";
  return fmt::format("{} {}", name_of(finding.origin), name_of(finding.kind));
}

std::string where_it_changed(const core::Transition& change) {
  if (const auto* culprit = change.culprit()) {
    return fmt::format(culprit->is_dropped
                           ? fmt::runtime("without commit {}, which only the baseline's branch has")
                           : fmt::runtime("with commit {}"),
                       util::short_commit(culprit->id));
  }
  const auto ends =
      fmt::format("from {} to {}", change.ends.baseline.text(), change.ends.candidate.text());
  if (change.commit_count > 0)
    return fmt::format("somewhere in {} commits {}", change.commit_count, ends);
  return change.limit.empty() ? ends : "somewhere " + ends;
}

std::string releases_text(const core::Transition& change) {
  if (!change.releases) return {};
  return fmt::format("{} → {}", core::Tried{change.releases->baseline}.text(),
                     core::Tried{change.releases->candidate}.text());
}

std::string machine_text(const std::string& cpu, const std::string& isa, int threads) {
  if (cpu.empty()) return {};
  return fmt::format("On {}, {}{}.\n", cpu, isa.empty() ? "" : isa + ", ",
                     util::counted(threads, "thread"));
}

std::string builds_text(const core::Bisection& bisection) {
  const auto& options = bisection.build_options;
  if (bisection.builds == 0) return {};
  return fmt::format("{}{}.\n", util::counted(bisection.builds, "build"),
                     options.empty() ? "" : ", cut down by " + util::join(options, " and "));
}

std::vector<std::string> column_names(const core::Recommendation& recommendation) {
  std::vector<std::string> names;
  names.reserve(recommendation.subjects.size());
  for (int number = 0; const auto& subject : recommendation.subjects)
    names.push_back(subject.name.starts_with("--") ? fmt::format("case {}", ++number)
                                                   : subject.name);
  return names;
}

std::string commit_line(const core::Commit& commit) {
  return fmt::format("{} {}", util::short_commit(commit.id), commit.subject);
}

std::string standing_of(const core::Recommendation& recommendation, std::size_t choice) {
  if (recommendation.chosen == choice) return "take it";
  return std::array{"would do", "no", "undecided"}.at(
      static_cast<std::size_t>(recommendation.choices.at(choice).verdict));
}

std::string terminal_text(const core::Bisection& bisection, bool colour) {
  std::vector<std::string> sections{bisection.reason + "\n"};
  std::vector<core::NotTested> gains;
  for (const auto& change : bisection.changes) {
    // A suite has them by the hundred.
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
  sections.insert(sections.end(), {notes_text("Skipped", bisection.skipped),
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
       notes_text("Why not", objections),
       machine_text(recommendation.cpu, recommendation.isa, recommendation.threads)});
}

std::vector<std::string> markdown_entries(const core::Bisection& bisection) {
  constexpr std::size_t most_commits = 5;
  std::vector<std::string> entries;
  for (const auto& change : bisection.changes) {
    auto& entry = entries.emplace_back(fmt::format("- **{}** {}: {}\n", change_title(change),
                                                   prose(where_it_changed(change)),
                                                   code(change.finding.subject())));
    if (change.commit_count <= most_commits) {
      for (const auto& commit : change.commits) entry += "  - " + code(commit_line(commit)) + "\n";
    }
    if (change.releases) entry += "  - Releases: " + code(releases_text(change)) + "\n";
    if (!change.limit.empty()) entry += "  - Only a range: " + prose(change.limit) + "\n";
    if (!change.shrunk.empty()) entry += "  - Smallest case: " + code(change.shrunk) + "\n";
    if (!change.next.empty()) entry += "  - To find the commit: " + code(change.next, 1000) + "\n";
  }
  return entries;
}

}  // namespace upgate::dashboards
