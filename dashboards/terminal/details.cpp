// The sections of a report that follow its first screen.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"
#include "dashboards/wording/tables.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_explaining = 3;
constexpr std::size_t most_switches = 6;

// The commonest changes of implementation, whatever they did to the time.
std::string switches_section(const core::Report& report) {
  std::map<std::string, std::size_t> counts;
  for (const auto& result : report.cases) {
    if (!result.named && result.has_switched()) ++counts[implementation_text(result.sides)];
  }
  if (counts.empty()) return {};
  std::multimap<std::size_t, std::string, std::greater<>> ranked;
  for (const auto& [text, count] : counts) ranked.emplace(count, text);
  auto rows =
      util::map(ranked, [](auto& of) { return Row{util::counted(of.first, "case"), of.second}; });
  rows.resize(std::min(rows.size(), most_switches));
  return "Implementation changes\n" + table(rows, "ll", "  ") +
         more_text(counts.size(), most_switches);
}

std::string cases_summary(const core::Report& report) {
  auto explored = report.explored ? explored_text(report) + "\n" : "";
  if (report.cases.empty() && !report.workloads.empty()) return explored;
  std::map<core::Reading, std::size_t> counts;
  for (const auto& result : report.cases) {
    const auto reading = result.speed.reading();
    if (reading && result.depth == core::Depth::timed) ++counts[*reading];
  }
  auto text = fmt::format("{}{}.\n", checked_text(report),
                          report.checking ? ", checked in " + span_text(*report.checking) : "") +
              explored;
  if (counts.empty() || !report.timing) return text;
  const auto parts = util::join(
      counts, ", ", [](auto& of) { return fmt::format("{} {}", of.second, name_of(of.first)); });
  return text + fmt::format("Timed for {}, {:.0f} % of it inside timed kernels: {}.\n",
                            span_text(*report.timing), 100 * report.kernel_share().value_or(0),
                            parts);
}

std::string loaded_section(const core::Report& report) {
  std::vector<Row> rows;
  for (const auto which : core::both) {
    const auto& install = report.installs[which];
    rows.push_back({name_of(which),
                    install.spec + (install.origin.empty() ? "" : " (" + install.origin + ")")});
    if (!install.threads || (install.is_environment && install.version.empty())) {
      rows.push_back({"", install.is_environment ? "no oneDNN was seen" : "not loaded"});
      continue;
    }
    rows.push_back({"", fmt::format("oneDNN {}, commit {}, sha256 {}", install.version,
                                    install.commit.empty() ? "not recorded"
                                                           : util::short_commit(install.commit),
                                    install.sha256.substr(0, 16))});
    if (!install.build_options.empty())
      rows.push_back({"", util::join(install.build_options, " ")});
    for (const auto& remedy : install.remedies) rows.push_back({"", "applied " + remedy});
    rows.push_back(
        {"",
         fmt::format("{}, {}{}, {}", install.isa, util::counted(*install.threads, "thread"),
                     install.threading.empty() ? "" : " (" + install.threading + ")",
                     install.is_environment ? "in " + install.library : "on " + install.runtime)});
    rows.push_back({"", "trace " + install.trace_file});
  }
  rows.push_back({"cpu", report.cpu});
  return "What was loaded\n" + table(rows, "ll", "  ");
}

constexpr auto not_measured = "not measured";

std::string times_text(const core::Speed& speed) {
  if (!speed.time) return not_measured;
  return time_text(speed.time->baseline) + " → " + time_text(speed.time->candidate);
}

std::string sizes_text(std::optional<std::int64_t> before, std::optional<std::int64_t> after) {
  if (!before || !after) return not_measured;
  return size_text(*before) + " → " + size_text(*after);
}

// Creation, first run and memory of the workloads and named cases, and the library's size.
std::string costs_section(const core::Report& report) {
  std::vector<Row> rows{{"creation", "first run", "peak memory", "scratchpad", "of"}};
  const auto add = [&](const std::string& name, const core::Result& result) {
    const auto& [baseline, candidate] = result.sides;
    if (!report.works_on_both(result)) return;
    rows.push_back({times_text(result.creation), times_text(result.first_run),
                    sizes_text(baseline.peak_memory, candidate.peak_memory),
                    sizes_text(baseline.scratchpad, candidate.scratchpad), name});
  };
  for (const auto& workload : report.workloads) {
    if (!workload.facts.is_counted && !workload.facts.command) add(workload.name, workload);
  }
  for (const auto& result : report.named_cases()) add(result.id, result);
  const auto& [baseline, candidate] = report.installs;
  if (!baseline.size || !candidate.size) return {};
  return fmt::format("Beside speed, baseline → candidate\n{}  library size {}\n",
                     rows.size() > 1 ? table(rows, "lllll", "  ") : "",
                     sizes_text(baseline.size, candidate.size));
}

// One row for several speeds, with the worst value in each column.
Row row_of(const std::string& name, const std::vector<core::Speed>& speeds) {
  double detectable = 0;
  std::optional<util::Seconds> budget;
  for (const auto& speed : speeds) {
    detectable = std::max(detectable, speed.detectable.value_or(INFINITY));
    budget = std::max(budget, speed.budget_needed);
  }
  return {std::isinf(detectable) ? "none: too few pairs" : share_text(detectable),
          budget ? budget_text(*budget) : "unknown", name};
}

// For each speed that is not settled: the smallest change that could have been seen, and the budget
// that would settle it.
std::string unsettled_section(const core::Report& report) {
  const auto is_open = [](const core::Result& result) {
    return result.speed.change && !result.speed.is_settled();
  };
  std::vector<Row> rows{{"smallest change it could see", "would probably settle it", "of"}};
  for (const auto& workload : report.workloads) {
    if (is_open(workload)) rows.push_back(row_of(workload.name, {workload.speed}));
  }
  // Unnamed cases go in groups, so that the hardest cases do not hide what a little more time would
  // settle.
  std::vector<core::Speed> others;
  std::vector<core::Speed> barely_timed;
  for (const auto& result : report.cases) {
    const auto& speed = result.speed;
    if (!is_open(result) || result.depth != core::Depth::timed) continue;
    if (result.named) {
      rows.push_back(row_of(result.id, {speed}));
    } else {
      (speed.detectable ? others : barely_timed).push_back(speed);
    }
  }
  std::ranges::sort(others, {}, &core::Speed::budget_needed);
  const auto middle = others.begin() + std::ssize(others) / 2;
  for (const auto& group : {{others.begin(), middle}, {middle, others.end()}, barely_timed}) {
    if (!group.empty()) rows.push_back(row_of(util::counted(group.size(), "case"), group));
  }
  return rows.size() > 1 ? "Not settled\n" + table(rows, "lll", "  ") : "";
}

}  // namespace

// Lists the cases that moved a workload's time most. The case with the worst speedup is added,
// because a gain of the whole workload must not hide it. The lines of a pass add up to its change.
std::string layers_section(const core::Report& report, const core::WorkloadResult& workload) {
  struct Share {
    const core::Use* use;
    const core::CaseResult* result;
    double speedup;
    util::Nanoseconds added;
  };
  std::vector<Share> shares;
  std::size_t changed = 0;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const auto& speed = result.speed;
    const auto added = core::added_time(use, speed);
    if (result.depth != core::Depth::timed || !added) continue;
    changed += speed.has_changed() ? 1 : 0;
    // A pass can change although none of its layers is past its own threshold.
    if (speed.has_changed() ||
        (use.time && workload.speed.has_changed() &&
         std::chrono::abs(*added) > workload.speed.time.value_or(*use.time).baseline / 1000))
      shares.push_back(
          {&use, &result, speed.has_changed() ? speed.speedup.value_or(1) : 1, *added});
  }
  if (shares.empty()) return {};
  std::ranges::sort(shares, std::greater{},
                    [](const Share& share) { return std::abs(share.added.count()); });
  const auto worst = *std::ranges::min_element(shares, {}, &Share::speedup);
  shares.resize(std::min(shares.size(), most_explaining));
  if (worst.speedup < 1 && !util::has(shares, worst.use, &Share::use)) shares.push_back(worst);

  auto rows = util::map(shares, [](const Share& share) {
    return Row{added_text(share.added), speedup_text(share.result->speed),
               util::trim(fmt::format("{} ×{}", share.use->layer, share.use->calls)),
               implementation_text(share.result->sides)};
  });
  if (const auto& time = workload.speed.time; time && shares[0].use->time) {
    const auto whole = time->candidate - time->baseline;
    auto rest = whole;
    for (const auto& share : shares) rest -= share.added;
    rows.push_back({added_text(rest),
                    "the other " + util::counted(workload.uses.size() - shares.size(), "case")});
    rows.push_back({added_text(whole), "in all"});
  }
  const auto timed = std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    return report.find_case(use.case_id).depth == core::Depth::timed;
  });
  const auto* span = workload.is_suite           ? "a call"
                     : workload.facts.is_counted ? "all their calls"
                                                 : "a pass";
  auto text = fmt::format("{}: {} of {} {}cases changed speed; time gained (-) or lost (+) in {}\n",
                          workload.name, changed, timed,
                          timed < std::ssize(workload.uses) ? "timed " : "", span);
  const auto lines = align(rows, "rlll");
  for (std::size_t i = 0; i < lines.size(); ++i)
    text += "  " + lines[i] + (i < shares.size() ? "\n      " + shares[i].result->id : "") + "\n";
  return text;
}

Strings main_details(const core::Report& report) {
  Strings sections;
  for (const auto& [title, caption, alignment, rows] : tables_of(report))
    sections.push_back(fmt::format("{}. {}\n{}", title, caption, table(rows, alignment, "  ")));
  if (!report.open_layers.empty())
    sections.push_back("Layers of models that may be slow enough to block\n" +
                       indented(util::join(report.open_layers, "\n"), "  "));
  util::append(sections, {own_workloads_section(report), unsettled_section(report)});
  for (const auto& workload : report.without_suites())
    sections.push_back(layers_section(report, workload));
  return sections;
}

Strings other_details(const core::Report& report) {
  Strings sections;
  for (const auto& workload : report.workloads) {
    if (workload.is_suite) sections.push_back(layers_section(report, workload));
  }
  util::append(sections, {switches_section(report), costs_section(report), cases_summary(report),
                          loaded_section(report)});
  return sections;
}

}  // namespace upgate::dashboards
