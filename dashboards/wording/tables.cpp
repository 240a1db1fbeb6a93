#include "dashboards/wording/tables.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/traced.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

Table other_cpus_table(const core::Report& report) {
  Table table{
      "Other CPUs",
      "How many cases change there. They were created, and not executed.",
      "lrrrrrr",
      {{"target", "created", "other kernel", "to reference", "lost", "crash or hang", "fixed"}}};
  for (const auto& cpu : report.other_cpus) {
    auto& row = table.rows.emplace_back(Strings{cpu.target});
    for (const auto count :
         {cpu.created, cpu.switched, cpu.fallbacks, cpu.lost, cpu.broken, cpu.fixed})
      row.push_back(util::count_text(count));
  }
  return table;
}

Strings instructions_row(const std::string& name, const core::Sides<double>& counts,
                         const std::string& remark) {
  const auto [before, after] = counts;
  const auto ratio = core::ratio_text(std::max(before / after, after / before));
  const auto millions = [](double count) {
    return count < 1e8 ? util::number_text(count / 1e6)
                       : util::count_text(std::llround(count / 1e6));
  };
  return {
      name, millions(before), millions(after),
      ratio == core::ratio_text(1) ? "the same" : ratio + (after < before ? "× fewer" : "× more"),
      remark};
}

// One row for each change of implementation, the costliest first.
std::vector<Strings> layer_rows(const core::Report& report, const core::WorkloadResult& workload) {
  constexpr std::size_t most_rows = 6, most_layers = 4;
  struct Layers {
    std::string implementation;
    core::Sides<double> counts{};
    std::int64_t calls = 0;
    Strings names;
  };
  std::map<std::string, Layers> groups;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const auto counts = result.instructions();
    if (!counts) continue;
    const auto implementation = implementation_text(result.sides);
    auto& group = groups.try_emplace(implementation, implementation).first->second;
    for (const auto which : core::both)
      group.counts[which] += static_cast<double>(use.calls) * static_cast<double>((*counts)[which]);
    group.calls += use.calls;
    if (!use.layer.empty()) util::add_once(group.names, use.layer);
  }
  auto ranked = util::map(groups, [](auto& entry) { return entry.second; });
  std::ranges::stable_sort(ranked, std::greater{}, [](const Layers& group) {
    return std::max(group.counts.baseline, group.counts.candidate);
  });
  ranked.resize(std::min(ranked.size(), most_rows));
  return util::map(ranked, [](Layers group) {
    if (group.names.size() > most_layers) {
      group.names.resize(most_layers);
      group.names.back() = "…";
    }
    return instructions_row(
        "– " + group.implementation, group.counts,
        util::join_filled({util::counted(group.calls, "call"), util::join(group.names, ", ")},
                          ": "));
  });
}

Table instructions_table(const core::Report& report) {
  Table table{"Instructions",
              "In millions, on one thread, as the emulator counts them. They are not time.",
              "lrrll",
              {{"of", "baseline", "candidate", "change", "where"}}};
  const auto add = [&](const std::string& name, const core::Result& result,
                       const std::string& remark) {
    const auto counts = result.instructions();
    if (counts)
      table.rows.push_back(instructions_row(
          name, {static_cast<double>(counts->baseline), static_cast<double>(counts->candidate)},
          remark));
    return counts.has_value();
  };
  for (const auto& workload : report.without_suites()) {
    const auto layers = layer_rows(report, workload);
    if (!add(workload.name, workload, "") && !layers.empty())
      table.rows.push_back({workload.name, "", "", "counted only in part", ""});
    util::append(table.rows, layers);
  }
  for (const auto& result : report.named_cases())
    add(result.id, result, implementation_text(result.sides));
  return table;
}

}  // namespace

std::vector<Table> tables_of(const core::Report& report) {
  std::vector tables{other_cpus_table(report)};
  if (report.emulated) tables.push_back(instructions_table(report));
  for (const auto& workload : report.workloads) {
    if (workload.traced) tables.push_back(traced_table(workload));
  }
  std::erase_if(tables, [](const Table& table) { return table.rows.size() < 2; });
  return tables;
}

}  // namespace upgate::dashboards
