#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dashboards/markdown/documents.hpp"
#include "dashboards/markdown/markup.hpp"
#include "dashboards/terminal/report.hpp"
#include "dashboards/wording/headline.hpp"
#include "dashboards/wording/outline.hpp"
#include "dashboards/wording/search.hpp"
#include "dashboards/wording/tables.hpp"
#include "dashboards/wording/whole_program.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

using Entries = Strings;

// Each part of the comment has its own limits, so that a flood in one part hides no other.
struct Limits {
  std::size_t entries, bytes;
};
constexpr Limits for_scope{8, 2000}, for_subjects{8, 2000}, for_jobs{32, 6000},
    for_speeds{40, 3000}, for_remarks{12, 5000}, for_findings{60, 20000}, for_others{15, 2000},
    for_fixes{10, 2000}, for_gains{10, 1500}, for_not_tested{25, 4000}, for_inquiries{24, 3500},
    for_tables{4, 3000};
// GitHub shows this many characters of code without scrolling.
constexpr Screen comment_screen{.columns = 108, .lines = 32};
constexpr std::size_t longest_screen = 9000;

// As many whole entries as fit, and a count of the rest.
std::string fitted(const Entries& entries, Limits limits) {
  std::string text;
  std::size_t shown = 0;
  for (; shown < std::min(entries.size(), limits.entries); ++shown) {
    if (text.size() + entries[shown].size() > limits.bytes) break;
    text += entries[shown];
  }
  if (shown == entries.size()) return text;
  return text + fmt::format("\nAnd {} more in the full report.\n", entries.size() - shown);
}

std::string part(const std::string& head, const Entries& entries, Limits limits) {
  return entries.empty() ? "" : head + fitted(entries, limits);
}

std::string folded(const std::string& title, const Entries& entries, Limits limits,
                   const std::string& head = "") {
  if (entries.empty()) return {};
  return fmt::format("<details><summary>{} ({})</summary>\n\n{}\n</details>\n", title,
                     entries.size(), head + fitted(entries, limits));
}

std::string verdict_word(const std::optional<Verdict>& verdict) {
  if (!verdict) return "⏳ RUNNING";
  return std::array{"✅ PASS", "❌ FAIL", "⚠️ UNDECIDED"}.at(static_cast<std::size_t>(*verdict));
}

// Lists each statement once, with the names of the jobs that make it unless all do. A job's name
// may be empty.
class JobStatements {
 public:
  void add(const std::string& text, const std::string& job) {
    auto& jobs = jobs_[text];
    if (jobs.empty()) order_.push_back(text);
    if (jobs.empty() || jobs.back() != job) jobs.push_back(job);
  }

  [[nodiscard]] Entries entries(std::size_t all_jobs, const char* before) const {
    return util::map(order_, [&](const std::string& text) {
      const auto& jobs = jobs_.at(text);
      const auto where = jobs.size() == all_jobs ? "" : prose(util::join(jobs, ", "), 200);
      return fmt::format("{}{}{}\n", before, where.empty() ? "" : "On " + where + ": ", text);
    });
  }

 private:
  Entries order_;
  std::map<std::string, Entries> jobs_;
};

// Text from outside upgate never starts a line, where it could begin a list.
std::string scope_part(const core::Review& review) {
  JobStatements scopes;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    const auto& scope = report.scope;
    scopes.add(scope.empty() ? "not known, since no case was compared." : prose(scope),
               outcome.name);
  }
  return part("", scopes.entries(review.outcomes.size(), "- **Scope.** "), for_scope);
}

std::string tested_on(const core::Report& report) {
  const auto& [baseline, candidate] = report.installs;
  Entries facts;
  if (!baseline.version.empty() && !candidate.version.empty())
    facts.push_back(baseline.version + " → " + candidate.version);
  util::append(facts, {report.cpu, report.isa});
  if (report.threads > 0 && !report.build_only) facts.push_back(threads_text(report));
  return util::join_filled(facts, ", ");
}

std::string subjects_part(const core::Review& review) {
  Entries lines;
  for (const auto& [file, versions] : review.subjects) {
    lines.push_back(fmt::format("- **Versions.** {} → {}{}\n", code(versions.baseline),
                                code(versions.candidate), file.empty() ? "" : " in " + code(file)));
  }
  if (const auto jobs = core::reported(review.outcomes);
      review.outcomes.size() == 1 && !jobs.empty())
    lines.push_back(fmt::format("- **Tested** on {}: {}\n", code(jobs[0].first.name),
                                prose(tested_on(jobs[0].second), 200)));
  return part("", lines, for_subjects);
}

std::string jobs_part(const core::Review& review) {
  if (review.outcomes.size() == 1) return {};
  Entries rows;
  for (const auto& outcome : review.outcomes) {
    rows.push_back(fmt::format("| {} | {} | {} | {} |\n", code(outcome.name),
                               verdict_word(outcome.verdict()), prose(headline(outcome)),
                               outcome.report ? prose(tested_on(*outcome.report), 200) : ""));
  }
  return part("| job | verdict | result | tested |\n|---|---|---|---|\n", rows, for_jobs);
}

std::string speeds_part(const core::Review& review) {
  Entries rows;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    if (!report.timing) continue;
    const auto add = [&](const std::string& name, const core::Speed& speed,
                         const std::string& remark = "") {
      rows.push_back(fmt::format("| {} | {} | {} |\n", name, code(outcome.name),
                                 util::join_filled({change_text(speed), remark}, "; ")));
    };
    for (const auto& workload : report.without_suites())
      add(prose(workload_title(workload.name), 100), workload.speed,
          whole_program_text(workload.facts, workload.speed.speedup));
    for (const auto& result : report.named_cases()) add(code(result.id), result.speed);
  }
  return folded("Speed", rows, for_speeds,
                "| timed | job | speed (95 % interval) |\n|---|---|---|\n");
}

std::string tables_part(const core::Review& review) {
  Entries tables;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& [title, caption, alignment, rows] : tables_of(report)) {
      auto& text = tables.emplace_back(fmt::format(
          "{}**{}** ({}). {}\n\n", tables.empty() ? "" : "\n", title, code(outcome.name), caption));
      for (const auto& row : rows) {
        text += "| " + util::join(row, " | ", [](auto& cell) { return prose(cell, 200); }) + " |\n";
        if (&row != rows.data()) continue;
        for (const char side : alignment) text += side == 'r' ? "|--:" : "|---";
        text += "|\n";
      }
    }
  }
  return folded("Tables", tables, for_tables);
}

std::string remarks_part(const core::Review& review) {
  Entries entries;
  for (const auto& remark : review.remarks) {
    auto& entry = entries.emplace_back(fmt::format(
        "- {}, **{}**: {}\n", code(remark.id), prose(effect_of(remark)), prose(remark.summary)));
    for (const auto& detail : remark.details) entry += "  - " + code(detail, 120) + "\n";
  }
  return part("### Branch policy\n\n", entries, for_remarks);
}

// The same lines as a terminal has. In a block of code, no forge acts on any text.
std::string screen_part(const core::Review& review) {
  auto lines = screen_body(review, comment_screen);
  lines.resize(lines.rfind('\n', longest_screen) + 1);
  if (lines.empty()) return lines;
  lines.pop_back();
  return code_block(lines, "", "text");
}

std::string finding_entry(const Group& group) {
  constexpr std::size_t longest_reproducer = 3000;
  const auto& finding = group.first();
  auto entry = fmt::format("- No. {}, **{}** on {}, {} ({}): {}\n", group.number,
                           prose(heading_of(group), 200), code(group.outcome->name),
                           finding.blocking ? "**blocks**" : prose(effect_of(group)),
                           code(group.id()), prose(finding.summary));
  for (const auto& line : reach_lines(group)) entry += "  - " + prose(line) + "\n";
  const auto commands = util::trim(finding.reproducer + "\n" + finding.benchdnn);
  // Half a command would mislead.
  if (commands.size() > longest_reproducer)
    return entry + "\n  Its reproducer is in the full report.\n";
  return commands.empty() ? entry : entry + code_block(commands, "  ");
}

std::string brief_entry(const Group& group) {
  const auto& finding = group.first();
  return fmt::format("- {} on {}: {} {}\n", code(heading_of(group)), code(group.outcome->name),
                     prose(finding.summary, 200), code(finding.case_id));
}

std::string findings_parts(const core::Review& review) {
  auto groups = groups_of(review);
  // If not all fit, those that block are kept.
  std::ranges::stable_partition(groups, [](const Group& group) { return group.first().blocking; });
  Entries worse;
  Entries others;
  Entries fixes;
  Entries gains;
  for (const auto& group : groups) {
    const auto& finding = group.first();
    if (finding.is_worse() || finding.blocking) {
      worse.push_back(finding_entry(group));
    } else {
      (finding.origin == Origin::fixed ? fixes : others).push_back(brief_entry(group));
    }
  }
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& finding : report.findings) {
      if (finding.kind == Kind::faster && !finding.case_id.empty())
        gains.push_back(brief_entry({.findings = {&finding}, .outcome = &outcome}));
    }
  }
  const Entries parts{folded("Findings, with their ids and reproducers", worse, for_findings),
                      folded("Faster cases", gains, for_gains),
                      folded("Fixed or newly supported", fixes, for_fixes),
                      folded("Not this PR's: pre-existing and flaky", others, for_others)};
  return util::join_filled(parts, "\n");
}

std::string inquiries_part(const core::Review& review) {
  Entries entries;
  for (const auto& inquiry : review.inquiries) {
    const auto& found = inquiry.bisection;
    const auto state = found                      ? prose(found->reason)
                       : inquiry.obstacle.empty() ? "⏳ the bisection is queued or running"
                                                  : "no result: " + prose(inquiry.obstacle);
    entries.push_back(fmt::format("{}On {}: {}. [Details](<{}>)\n\n", entries.empty() ? "" : "\n",
                                  code(inquiry.job), state, inquiry.link));
    if (found) util::append(entries, markdown_entries(*found));
  }
  return part("### Where it changed\n\n", entries, for_inquiries);
}

std::string not_tested_part(const core::Review& review) {
  JobStatements statements;
  for (const auto& [entry, job] : not_tested_by_job(review))
    statements.add("**" + prose(entry.what, 200) + "**: " + prose(entry.reason, 300), job);
  return folded("Not tested", statements.entries(review.outcomes.size(), "- "), for_not_tested);
}

std::string footer_of(const core::Review& review) {
  Entries items;
  if (!review.link.empty()) items.push_back(fmt::format("[Full report](<{}>)", review.link));
  if (!review.commit.empty())
    items.push_back("for commit " + code(util::short_commit(review.commit)));
  if (!review.bot.empty()) items.push_back("commands: " + code("@" + review.bot + " help"));
  return items.empty() ? "" : util::join(items, " · ") + "\n";
}

}  // namespace

Strings markdown_entries(const core::Bisection& bisection) {
  constexpr std::size_t most_commits = 5;
  Strings entries;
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

std::string markdown(const core::Review& review) {
  const Entries parts{
      fmt::format("## {}\n\n**{}**\n", verdict_word(review.verdict), prose(headline(review), 500)),
      scope_part(review) + subjects_part(review),
      jobs_part(review),
      remarks_part(review),
      screen_part(review),
      inquiries_part(review),
      findings_parts(review),
      speeds_part(review),
      tables_part(review),
      not_tested_part(review),
      footer_of(review)};
  return util::join_filled(parts, "\n");
}

std::string markdown_notice(const core::Review& review, const std::string& before) {
  return fmt::format("**{}**, where it was {}: {}. The first comment has the details.\n\n{}",
                     verdict_word(review.verdict), before, prose(headline(review), 500),
                     footer_of({.commit = review.commit, .link = review.link}));
}

}  // namespace upgate::dashboards
