#include <fmt/core.h>

#include "dashboards/markdown/documents.hpp"
#include "dashboards/markdown/markup.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/search.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
using core::Which;
namespace {

std::string symptom_text(const core::BugReport& bug) {
  const auto& result = bug.report.cases.front();
  const auto& detail = result.sides.candidate.detail;
  return detail.empty() ? "speedup " + speedup_text(result.speed) + ", with its 95 % interval"
                        : detail;
}

// Leaves out local paths.
std::string version_line(const core::BugReport& bug, Which which) {
  const auto& facts = bug.report.installs[which];
  const auto source = facts.spec.starts_with("prefix:") ? "a local build" : facts.origin;
  const auto& extras = bug.ends[which].extras;
  return fmt::format("- {}: oneDNN {}{} ({}{})\n", which == Which::candidate ? "Bad" : "Good",
                     prose(facts.version), facts.commit.empty() ? "" : ", " + code(facts.commit),
                     prose(source), extras.empty() ? "" : "; with " + prose(extras));
}

std::string summary_part(const core::BugReport& bug) {
  auto text = fmt::format("# Summary\n\n{} {}: {}.\n", code(bug.finding.case_id, 2000),
                          facts_of(bug.finding.kind).complaint, prose(symptom_text(bug)));
  if (bug.culprit) {
    text += fmt::format("\nIt was bisected to {}{}, and confirmed against that commit's parent.\n",
                        bug.culprit->is_dropped ? "the absence of " : "",
                        code(commit_line(*bug.culprit)));
  }
  if (bug.original != bug.finding.case_id)
    text += fmt::format("\nThe case was shrunk from {}.\n", code(bug.original, 2000));
  text += "\n# Version\n\n" + version_line(bug, Which::candidate);
  return bug.has_good_version() ? text + version_line(bug, Which::baseline) : text;
}

std::string environment_part(const core::BugReport& bug) {
  const auto& report = bug.report;
  const auto& facts = report.installs.candidate;
  auto text = fmt::format(
      "# Environment\n\n- CPU: {}\n- ISA: {}\n- Threads: {}\n- System: {}\n- Runtime: {}\n",
      prose(report.cpu), prose(report.isa), report.threads, prose(bug.system),
      prose(facts.runtime));
  if (!facts.build_options.empty())
    text += "- Build options: " + code(util::join(facts.build_options, " "), 2000) + "\n";
  return text;
}

// Capping the ISA makes a newer CPU choose the same kernel.
std::string variables_of(const core::Report& report) {
  const bool is_x86 = report.isa.starts_with("avx") || report.isa.starts_with("sse");
  return fmt::format("OMP_NUM_THREADS={}{}", report.threads,
                     is_x86 ? " DNNL_MAX_CPU_ISA=" + util::upper(report.isa) : "");
}

std::string steps_part(const core::BugReport& bug, const std::string& name) {
  const auto variables = variables_of(bug.report);
  auto text = "# Steps to reproduce\n\nAs a benchdnn line:\n\n" +
              code_block(fmt::format("{} {} {}", variables, bug.finding.benchdnn_program(),
                                     util::shell_line(util::words(bug.finding.case_id))));
  if (!bug.source.empty()) {
    text += "\nWith the program at the end:\n\n" +
            code_block(fmt::format("c++ -std=c++11 {}.cpp -ldnnl && {} ./a.out", name, variables));
  }
  return bug.caveat.empty() ? text : text + "\nNote: " + prose(bug.caveat) + ".\n";
}

std::string behaviour_part(const core::BugReport& bug, Which which) {
  const auto& side = bug.report.cases.front().sides[which];
  const bool is_bad = which == Which::candidate;
  auto text = fmt::format("# {} behavior\n", is_bad ? "Observed" : "Expected");
  if (!is_bad && !bug.has_good_version())
    return text + "\nThe primitive runs, and writes its results and nothing else.\n";
  const auto add = [&](const char* title, const std::string& lines) {
    if (!lines.empty()) text += fmt::format("\n{}:\n\n{}", title, code_block(lines));
  };
  const auto& version = bug.report.installs[which].version;
  text +=
      side.implementation.empty()
          ? fmt::format("\noneDNN {} does not create it.\n", prose(version))
          : fmt::format(
                "\noneDNN {} chooses {}{}.\n", prose(version), code(side.implementation),
                side.symptom.kernel.empty() ? "" : ", and fails in " + code(side.symptom.kernel));
  if (const auto& run = bug.runs[which]) add("The program prints", run->text);
  add("The trace", side.symptom.trace.empty() ? side.trace : util::join(side.symptom.trace, "\n"));
  add("The stack", util::join(side.symptom.backtrace, "\n"));
  return text;
}

}  // namespace

std::map<std::string, std::string> bug_files(const core::BugReport& bug, const std::string& name) {
  auto text =
      util::join({summary_part(bug), environment_part(bug), steps_part(bug, name),
                  behaviour_part(bug, Which::candidate), behaviour_part(bug, Which::baseline)},
                 "\n");
  if (bug.source.empty()) return {{name + ".md", text}};
  text += fmt::format("\n<details><summary>{}.cpp</summary>\n\n```cpp\n{}```\n\n</details>\n", name,
                      bug.source);
  return {{name + ".md", text}, {name + ".cpp", bug.source}};
}

std::map<std::string, std::string> bug_files(const core::Bisection& bisection) {
  std::map<std::string, std::string> files;
  for (int number = 0; const auto& bug : bisection.bug_reports)
    files.merge(bug_files(bug, fmt::format("bug-{}", ++number)));
  return files;
}

std::string summary_text(const core::BugReport& bug) {
  std::vector<Row> rows{{"from", bug.original}, {"seen", symptom_text(bug)}};
  if (!bug.finding.is_failure()) {
    rows.front() = {"not shrunk", "speed depends on size"};
  } else if (bug.original == bug.finding.case_id) {
    rows.front() = {"as given", "no smaller case fails in the same way"};
  }
  if (bug.attempts > 0)
    rows.push_back({"tried", util::counted(bug.attempts, "smaller case") +
                                 (bug.is_smallest ? "" : "; there may be a smaller one")});
  Strings runs;
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (const auto& run = bug.runs[which])
      runs.push_back((run->has_failed ? "fails with " : "runs with ") + bug.ends[which].text());
  }
  rows.push_back({"program", bug.caveat.empty() ? util::join(runs, ", and ") : bug.caveat});
  return util::printable(fmt::format("{} {} in {}\n{}", bug.finding.case_id,
                                     facts_of(bug.finding.kind).complaint,
                                     bug.ends.candidate.text(), table(rows, "ll", "  ")));
}

}  // namespace upgate::dashboards
