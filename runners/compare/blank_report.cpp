#include "runners/compare/blank_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runners/worker/toolchain.hpp"
#include "util/ranges.hpp"

namespace upgate::runners {
namespace {

Strings command_of(const Comparison& comparison, int threads) {
  auto command = comparison.versions;
  if (command.empty())
    command = {comparison.specs.baseline.text(), comparison.specs.candidate.text()};
  command.insert(command.begin(), {"upgate", "compare"});
  const auto add = [&](const std::string& flag, const std::string& value) {
    util::append(command, {flag, value});
  };
  add("--threads", std::to_string(threads));
  const auto& shared = comparison.specs.baseline.cmake_options;
  const bool are_shared = shared == comparison.specs.candidate.cmake_options;
  for (const auto which : core::both) {
    const auto& spec = comparison.specs[which];
    for (const auto& option : spec.cmake_options) {
      if (!are_shared) add(fmt::format("--{}-cmake-option", name_of(which)), option);
      if (are_shared && which == core::Which::baseline) add("--cmake-option", option);
    }
    if (!comparison.versions.empty()) continue;
    for (const auto& patch : spec.patches) add(fmt::format("--{}-patch", name_of(which)), patch);
    if (!spec.acl.empty()) add(fmt::format("--{}-acl", name_of(which)), spec.acl);
  }
  if (comparison.target != "native") add("--target", comparison.target);
  if (!comparison.isa.empty()) add("--isa", comparison.isa);
  if (!comparison.policy.file.empty()) add("--config", comparison.policy.file);
  if (comparison.timeout != Comparison::usual_timeout)
    add("--timeout", fmt::format("{}", comparison.timeout.count()));
  return command;
}

}  // namespace

Comparison as_reproduced(const Comparison& comparison) {
  Comparison shown{.specs = comparison.specs,
                   .target = comparison.target,
                   .isa = comparison.isa,
                   .timeout = comparison.timeout,
                   .policy = {.file = comparison.is_served ? "" : comparison.policy.file},
                   .versions = comparison.versions};
  const auto* target = util::find(comparison.targets, comparison.target, &core::Target::name);
  if (!comparison.is_served || target == nullptr) return shown;
  for (const auto& base : core::all_targets({})) {
    if (base.architecture == target->architecture && base.cpu == target->cpu)
      shown.target = base.name;
  }
  for (const auto which : core::both)
    shown.specs[which] = with_settings(*target, shown.specs[which]);
  return shown;
}

core::Report blank_report(const Comparison& comparison,
                          const core::Sides<core::InstallFacts>& installs, int threads) {
  return {.installs = installs,
          .target = comparison.target,
          .isa = comparison.isa.empty() ? installs.candidate.isa : comparison.isa,
          .threads = threads,
          .command = command_of(as_reproduced(comparison), threads),
          .policy = comparison.policy};
}

std::size_t enlist(const Comparison& comparison, Layers layers, std::vector<cases::Case>& cases,
                   core::Report& report) {
  std::set<std::string> known;
  const auto add = [&](const cases::Case& each, core::CaseResult result) {
    if (!known.insert(each.id).second) return;
    cases.push_back(each);
    result.id = each.id;
    report.cases.push_back(std::move(result));
  };
  for (const auto& each : comparison.cases) add(each, {{}, true});
  for (const auto& workload : comparison.workloads) {
    report.workloads.push_back(
        {{.id = workload.id}, workload.name, uses_of(workload), workload.is_suite, workload.facts});
    if (workload.is_suite || workload.facts.is_counted) continue;
    for (const auto& each : workload.cases) add(each, {});
  }
  for (const auto& workload : comparison.workloads) {
    if (!workload.facts.is_counted) continue;
    for (const auto& each : workload.cases) add(each, {{}, false, core::Depth::checked});
  }
  const auto add_suite = [&](const core::Workload& workload) {
    for (std::size_t index = 0; index < workload.cases.size(); ++index) {
      const auto depth = index < workload.timed_cases ? core::Depth::timed : core::Depth::checked;
      add(workload.cases[index], {{}, false, depth, true});
    }
  };
  for (const auto& workload : comparison.workloads) {
    if (layers == Layers::last ? !workload.has_networks
                               : !workload.is_suite || workload.has_networks)
      add_suite(workload);
  }
  const auto first_of_rest = cases.size();
  std::ranges::for_each(comparison.workloads, add_suite);
  return first_of_rest;
}

}  // namespace upgate::runners
