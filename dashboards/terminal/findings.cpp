// One cause in full.
#include <fmt/core.h>

#include <algorithm>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

Strings symptom_lines(const core::Finding& finding) {
  constexpr std::size_t most_frames = 4;
  const auto& symptom = finding.symptom;
  if (!symptom) return {};
  Strings lines;
  auto frames = symptom->backtrace;
  frames.resize(std::min(frames.size(), most_frames));
  if (finding.kind != Kind::wrong_result && symptom->kernel.empty() && !frames.empty())
    lines.push_back("at " + util::join(frames, " ← "));
  // A command has no backtrace, so its last line of output is the best hint.
  if (symptom->phase == core::Phase::run && !symptom->trace.empty())
    lines.push_back("It last printed: " + symptom->trace.back());
  return lines;
}

std::string titled(const std::string& title, const Strings& lines) {
  const auto text = util::join_filled(lines, "\n");
  return text.empty() ? "" : title + "\n" + indented(text, "  ");
}

std::string cases_part(const Group& group) {
  constexpr std::size_t most_cases = 20;
  Strings cases;
  for (const auto* finding : group.findings) util::append(cases, finding->cases);
  cases.resize(std::min(cases.size(), most_cases));
  return group.cases < 2 ? "" : titled("Its cases", cases) + more_text(group.cases, most_cases);
}

// Of a workload that is slower as a whole.
std::string layers_part(const Group& group) {
  const auto& finding = group.first();
  const auto& report = group.outcome->report;
  if (!report || finding.kind != Kind::slower || !finding.case_id.empty()) return {};
  const auto* workload =
      util::find(report->workloads, finding.workload, &core::WorkloadResult::name);
  return workload == nullptr ? "" : layers_section(*report, *workload);
}

}  // namespace

std::string finding_details(const Group& group, const std::string& line) {
  const auto& finding = group.first();
  Strings lines{util::contains(line, finding.summary) ? "" : finding.summary};
  if (!finding.accepted.empty()) lines.push_back(effect_of(group));
  util::append(lines, reach_lines(group));
  util::append(lines, symptom_lines(finding));
  util::append(lines, {finding.reproducer, finding.benchdnn});
  return indented(util::join_filled(lines, "\n"), "        ");
}

std::string terminal_text(const Group& group) {
  const auto& finding = group.first();
  const auto symptom = finding.symptom.value_or(core::Symptom{});
  auto facts = reach_lines(group);
  facts.insert(facts.begin(), finding.summary);
  facts.push_back(fmt::format("Its id is {}, on {}", group.id(), group.outcome->name));
  const Strings parts{
      titled(fmt::format("{}  {}, {}", group.number, heading_of(group), effect_of(group)), facts),
      layers_part(group),
      titled("Reproduce it", {finding.reproducer}),
      titled("The same with benchdnn", {finding.benchdnn}),
      titled("The smallest case that shows it",
             util::map(finding.triggers, &core::Trigger::smallest)),
      titled("Backtrace", symptom.backtrace),
      titled("It last printed", symptom.trace),
      cases_part(group)};
  return util::printable(util::join_filled(parts, "\n"));
}

}  // namespace upgate::dashboards
