#include "runners/compare/defaults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/findings/findings.hpp"
#include "core/versions/build_options.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::runners {
namespace {

// A worker's buffers may take 40 % of the memory, and need some room to be filled.
constexpr double most_memory = 0.3;

// Empty if it can run.
std::string why_unfit(const core::Workload& workload, const Worker& baseline) {
  if (baseline.is_emulated) return "it is too large to emulate";
  if (workload.has_networks) return {};
  Launch launch(baseline);
  const auto uses = uses_of(workload);
  double bytes = 0;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto& problem = workload.cases[index].problem;
    const auto done = launch.ask(core::protocol::Create{problem});
    // A crash is for the checks to report.
    if (!done && !launch.refusal()) return {};
    if (!done || (problem.weights.present() && analysis::is_reference(launch.implementation())))
      return "the baseline has no kernels for that on this CPU";
    bytes += static_cast<double>(done->bytes * uses[index].calls);
  }
  const bool fits = baseline.only_creates || bytes <= most_memory * baseline.memory;
  return fits ? "" : "the machine has too little memory for that";
}

// A framework that builds only some primitives does not run the models that need others.
std::string why_left_out(const core::Workload& workload, const core::Sides<Worker>& workers) {
  if (workload.is_suite || !util::has(workloads::default_names(), workload.name)) return {};
  for (const auto which : {Which::candidate, Which::baseline}) {
    for (const auto& each : workload.cases) {
      const auto option = core::option_against(workers[which].build_options, each.problem);
      if (!option.empty())
        return fmt::format("the {}'s build leaves out part of that ({})", name_of(which), option);
    }
  }
  return {};
}

// Drops the workloads for which there is a reason.
std::vector<core::NotTested> drop(std::vector<core::Workload>& workloads, const auto& reason_of) {
  std::map<std::string, Strings> names;
  std::erase_if(workloads, [&](const core::Workload& workload) {
    const auto reason = reason_of(workload);
    if (!reason.empty()) names[reason].push_back(workload.name);
    return !reason.empty();
  });
  return util::map(names, [](auto& entry) {
    return core::NotTested{util::join(entry.second, ", "), entry.first};
  });
}

}  // namespace

bool is_default_run(const std::vector<core::Workload>& workloads) {
  return std::ranges::all_of(workloads::default_names(), [&](auto& name) {
    return util::has(workloads, name, &core::Workload::name);
  });
}

std::vector<core::NotTested> drop_unbuilt_defaults(std::vector<core::Workload>& workloads,
                                                   const core::Sides<Worker>& workers) {
  return drop(workloads,
              [&](const core::Workload& workload) { return why_left_out(workload, workers); });
}

std::vector<core::NotTested> drop_unfit_defaults(std::vector<core::Workload>& workloads,
                                                 const Worker& baseline) {
  return drop(workloads, [&](const core::Workload& workload) {
    const bool is_optional =
        util::has(workloads::optional_names(), workload.name) || workload.has_networks;
    return is_optional ? why_unfit(workload, baseline) : "";
  });
}

}  // namespace upgate::runners
