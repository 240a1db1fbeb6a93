#include <fmt/core.h>

#include <cmath>
#include <map>

#include "cases/ranges/ranges.hpp"
#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/whole_program.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_kernel_changes = 8;

std::string replay_line(const std::string& name, const std::vector<core::Use>& uses,
                        const core::WorkloadFacts& facts, std::optional<double> speedup = {}) {
  const auto coverage = coverage_of(uses, facts.skipped);
  auto text = fmt::format(
      "{}{}: {} {} {} of its {}", name, facts.is_private ? " (private)" : "",
      util::counted(uses.size(), "case"), uses.size() == 1 ? "replays" : "replay",
      util::part_text(coverage.of_calls.value_or(0)), util::counted(coverage.calls, "call"));
  if (coverage.of_time)
    text += fmt::format(" and {} of its {} of logged time", util::part_text(*coverage.of_time),
                        time_text(coverage.logged));
  return util::join_filled({text, whole_program_text(facts, speedup)}, "\n  ") + "\n";
}

std::string multiply_adds_text(double count) {
  if (count < 1e6) return util::counted(std::llround(count), "multiply-add");
  return (count < 1e9 ? util::number_text(count / 1e6, 4) + " million"
                      : util::number_text(count / 1e9, 4) + " billion") +
         " multiply-adds";
}

// Ranks the cases by logged time, or by multiply-adds if the file has no times.
std::string cases_table(const core::Workload& workload) {
  const auto uses = uses_of(workload);
  const auto logged = coverage_of(uses, workload.facts.skipped).logged.count();
  const double whole = logged > 0 ? logged : multiply_adds(workload);
  std::multimap<double, Row, std::greater<>> ranked;
  std::map<std::string, double> by_kind;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto& use = uses[index];
    const auto& problem = workload.cases[index].problem;
    const double part =
        logged > 0 ? use.logged.count() : static_cast<double>(use.calls) * multiply_adds(problem);
    const double share = whole > 0 ? part / whole : 0;
    by_kind[problem.kind] += share;
    ranked.emplace(share, Row{part > 0 ? share_text(share) : "", std::to_string(use.calls),
                              use.layer + use.implementation, use.case_id});
  }
  std::vector<Row> rows{{logged > 0 ? "time" : "multiply-adds", "calls",
                         logged > 0 ? "logged kernel" : "first layer", "case"}};
  for (const auto& [share, row] : ranked) rows.push_back(row);
  std::multimap<double, std::string, std::greater<>> kinds;
  for (const auto& [kind, share] : by_kind) kinds.emplace(share, kind);
  Strings phrases;
  for (const auto& [share, kind] : kinds) phrases.push_back(kind + " " + share_text(share));
  const auto heading =
      logged > 0 ? "Its time goes to " + util::join(phrases, ", ") : multiply_adds_text(whole);
  return uses.empty() ? "" : "\n" + heading + "\n" + table(rows, "rrll");
}

std::string kernels_text(const std::string& name, const std::vector<core::TracedProblem>& changes) {
  if (changes.empty()) return name + " runs the same kernels on both sides\n";
  std::map<std::pair<std::string, std::string>, Strings> groups;
  for (const auto& [problem, implementation, calls, time] : changes) {
    groups[{util::words(problem)[0], implementation_text(implementation)}].push_back(problem);
  }
  std::multimap<std::size_t, Row, std::greater<>> ranked;
  for (const auto& [key, problems] : groups)
    ranked.emplace(problems.size(), Row{util::counted(problems.size(), "shape"), key.second,
                                        (problems.size() > 1 ? "such as " : "") + problems[0]});
  auto rows = util::map(ranked, [](auto& entry) { return entry.second; });
  rows.resize(std::min(rows.size(), most_kernel_changes));
  return "Kernels that changed in " + name + "\n" + table(rows, "lll", "  ") +
         more_text(ranked.size(), most_kernel_changes);
}

std::string ranges_text() {
  std::vector<Row> rows;
  for (const auto& ranges : cases::all_ranges()) {
    for (const auto& feature : ranges.features) {
      rows.push_back({ranges.primitive, feature.name,
                      feature.is_number() ? fmt::format("{} to {}", feature.least, feature.most)
                                          : util::join(feature.values, " ")});
    }
  }
  return "explore: its cases are drawn while it runs, from these ranges\n\n" + table(rows, "lll");
}

std::string networks_text(const core::Workload& workload) {
  Strings networks;
  std::vector<Row> rows{{"network", "case"}};
  for (const auto& layer : workload.layers) {
    util::add_once(networks, layer.name);
    rows.push_back({layer.name, workload.cases.at(layer.case_index).id});
  }
  return fmt::format("{}: {} of {}\n\n{}", workload.id,
                     util::counted(workload.cases.size(), "distinct layer"),
                     util::counted(networks.size(), "network"), table(rows, "ll"));
}

}  // namespace

std::string coverage_text(const core::Workload& workload) {
  const auto& facts = workload.facts;
  const auto uses = uses_of(workload);
  const auto whole = coverage_of(uses, facts.skipped).logged;
  const auto rows = util::map(facts.skipped, [&](const core::Skipped& part) {
    const auto time =
        part.logged.count() > 0 ? ", " + util::part_text(part.logged / whole) + " of the time" : "";
    return Row{util::counted(part.calls, "call") + time, part.reason};
  });
  auto text = replay_line(workload.name, uses, facts);
  if (const auto& run = facts.recorded) {
    if (const auto known = util::join_filled({run->version, run->threading, run->isa}, ", ");
        !known.empty())
      text += "  recorded on oneDNN " + known + "\n";
  }
  if (!rows.empty()) text += "Skipped\n" + table(rows, "ll", "  ");
  if (!facts.notes.empty()) text += "Notes\n" + indented(util::join(facts.notes, "\n"), "  ");
  return util::printable(text);
}

std::string own_workloads_section(const core::Report& report) {
  std::string text;
  for (const auto& workload : report.workloads) {
    if (workload.facts.is_counted)
      text += replay_line(workload.name, workload.uses, workload.facts, workload.speed.speedup);
    if (workload.kernels) text += kernels_text(workload.name, *workload.kernels);
    if (const auto& output = workload.agreement; output && output->mismatch.empty())
      text += fmt::format("The outputs of {} agree: {}, at most {} apart, with a tolerance of {}\n",
                          workload.name, util::counted(output->values, "value"),
                          util::number_text(output->difference, 2),
                          util::number_text(output->tolerance));
  }
  return text;
}

std::string terminal_text(const core::Workload& workload) {
  if (workload.facts.is_counted)
    return coverage_text(workload) + util::printable(cases_table(workload));
  if (const auto& command = workload.facts.command) {
    auto text =
        workload.name + " is a command. To see its cases, run it under 'upgate workload record'.\n";
    for (const auto& step : command->build) text += "  build: " + util::shell_line(step) + "\n";
    if (!command->run.empty()) text += "  run: " + util::shell_line(command->run) + "\n";
    return util::printable(text);
  }
  if (workload.facts.is_generated) return ranges_text();
  if (workload.has_networks) return networks_text(workload);
  std::vector<Row> rows{{"calls", "first layer", "case"}};
  for (const auto& use : uses_of(workload))
    rows.push_back({std::to_string(use.calls), use.layer, use.case_id});
  if (workload.is_suite) {
    for (auto& row : rows) row.erase(row.begin());
    rows[0][0] = "table";
    return fmt::format("{}: {}, of which the first {} are timed\n\n{}", workload.id,
                       util::counted(workload.cases.size(), "case"), workload.timed_cases,
                       table(rows, "ll"));
  }
  return fmt::format(
      "{}: {}, {}, {}\n{}\n{}", workload.id, util::counted(workload.layers.size(), "layer"),
      util::counted(workload.cases.size(), "case"), multiply_adds_text(multiply_adds(workload)),
      util::join(workload.facts.notes, "", [](auto& note) { return note + "\n"; }),
      table(rows, "rll"));
}

}  // namespace upgate::dashboards
