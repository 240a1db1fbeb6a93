#include <fmt/core.h>

#include <algorithm>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

std::string noise_section(const core::Calibration& calibration) {
  const auto& report = calibration.report;
  if (calibration.noise.empty() || !report.timing) {
    std::string text = "The noise was not measured: it takes three pairs of launches.\n";
    for (const auto& finding : report.findings) text += "  " + finding.summary + "\n";
    for (const auto& entry : report.not_tested)
      text += fmt::format("  {}: {}\n", entry.what, entry.reason);
    return text;
  }
  std::vector<Row> rows{{"noise", "pairs", "could see", "threshold", "pairs needed", "of"}};
  for (const auto& noise : calibration.noise) {
    rows.push_back({share_text(noise.deviation), std::to_string(noise.pairs),
                    noise.detectable ? share_text(*noise.detectable) : "too few pairs",
                    share_text(noise.threshold), std::to_string(noise.pairs_needed),
                    noise.is_case ? noise.name + ": " + noise.id : noise.name});
  }
  const auto alarms = std::ranges::count_if(
      report.findings, [](const core::Finding& finding) { return !finding.is_failure(); });
  return fmt::format(
      "{}\n"
      "noise: the standard deviation of one pair of launches\n"
      "could see: the smallest change that this run could have confirmed\n"
      "pairs needed: to show that nothing changed by the threshold\n\n"
      "Timed for {}, {:.0f} % of it inside timed kernels, with {}.\n{}\n",
      table(rows, "rrrrrl"), span_text(*report.timing), 100 * report.kernel_share().value_or(0),
      util::counted(alarms, "false alarm"),
      calibration.budget_needed ? "Where nothing changed, a comparison of these needs about " +
                                      budget_text(*calibration.budget_needed) + "."
                                : "Some cases got too few pairs or did not run. Raise --budget, or "
                                  "see them with --json.");
}

std::string machine_section(const std::vector<core::Condition>& conditions) {
  std::vector<Row> rows;
  std::string advice;
  for (const auto& condition : conditions) {
    rows.push_back(
        {condition.name, condition.state.empty() ? "cannot be read here" : condition.state});
    if (!condition.advice.empty())
      advice += fmt::format("  {}: {}\n", condition.name, condition.advice);
  }
  return fmt::format("This machine\n{}\nWhat to change\n{}", table(rows, "ll", "  "),
                     advice.empty() ? "  nothing, of what can be read here\n" : advice);
}

}  // namespace

std::string terminal_text(const core::Calibration& calibration) {
  const auto& report = calibration.report;
  return util::printable(fmt::format(
      "{} against itself, on {}, {}\n\n{}\n{}", report.installs.baseline.spec, report.cpu,
      report.isa, noise_section(calibration), machine_section(calibration.conditions)));
}

}  // namespace upgate::dashboards
