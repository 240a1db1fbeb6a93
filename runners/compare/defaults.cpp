#include "runners/compare/defaults.hpp"

#include <algorithm>
#include <map>

#include "analysis/findings/findings.hpp"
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

}  // namespace

bool is_default_run(const std::vector<core::Workload>& workloads) {
  return std::ranges::all_of(workloads::default_names(), [&](auto& name) {
    return util::has(workloads, name, &core::Workload::name);
  });
}

std::vector<core::NotTested> drop_unfit_defaults(std::vector<core::Workload>& workloads,
                                                 const Worker& baseline) {
  std::map<std::string, Strings> names;
  std::erase_if(workloads, [&](const core::Workload& workload) {
    if (!util::has(workloads::optional_names(), workload.name) && !workload.has_networks)
      return false;
    const auto reason = why_unfit(workload, baseline);
    if (!reason.empty()) names[reason].push_back(workload.name);
    return !reason.empty();
  });
  return util::map(names, [](auto& entry) {
    return core::NotTested{util::join(entry.second, ", "), entry.first};
  });
}

}  // namespace upgate::runners
