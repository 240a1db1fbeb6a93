#include "runners/compare/environments.hpp"

#include <fmt/core.h>

#include "analysis/verdict/verdict.hpp"
#include "runners/compare/blank_report.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/passes.hpp"
#include "system/cpu.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

void check_runnable(const core::Spec& spec, const Comparison& comparison) {
  const auto* replayed =
      util::find_if(comparison.workloads, [](auto& each) { return !each.facts.command; });
  if (comparison.workloads.empty() || replayed != nullptr || !comparison.cases.empty())
    throw util::InputError(
        "{} has oneDNN inside a framework, so only a command can run it{}. Give one after --, as "
        "in: -- python infer.py, or name one of upgate.toml's with --workload.",
        spec.text(), replayed == nullptr ? "" : ", and not " + replayed->name);
  const auto target = core::find_target(comparison.target, comparison.targets);
  if (target.build_only || target.pretended_cpu() != nullptr ||
      !target.emulated_cpu(system::architecture()).empty())
    throw util::InputError("{} runs only on this machine's own CPU, and not on the target {}.",
                           spec.text(), target.name);
}

}  // namespace

installs::Environment environment_for(const core::Spec& spec, const Comparison& comparison,
                                      const installs::Cache& cache, util::Progress& progress) {
  check_runnable(spec, comparison);
  Strings requirements;
  for (const auto& workload : comparison.workloads) {
    for (const auto& each : workload.facts.command.value_or(core::Command{}).requirements)
      util::add_once(requirements, each);
  }
  const auto sandbox = sandbox_for(comparison, cache);
  return installs::find_environment(spec, requirements, cache, progress,
                                    sandbox ? std::optional(sandbox->confinement) : std::nullopt);
}

core::Report compare_environments(const Comparison& comparison, const installs::Cache& cache,
                                  util::Progress& progress) {
  const auto& specs = comparison.specs;
  if (specs.baseline.is_environment() != specs.candidate.is_environment())
    throw util::InputError(
        "cannot compare {} with {}: one is a framework, and the other is the library alone. Name "
        "two of a kind.",
        specs.baseline.text(), specs.candidate.text());
  const int threads = comparison.threads > 0 ? comparison.threads : system::available_cpus().cores;
  const core::Sides<installs::Environment> environments{
      environment_for(specs.baseline, comparison, cache, progress),
      environment_for(specs.candidate, comparison, cache, progress)};
  const auto traces = claim_traces(cache, progress);

  core::Sides<core::InstallFacts> facts;
  core::Sides<CommandSetting> settings;
  for (const auto which : core::both) {
    const auto& environment = environments[which];
    facts[which] = {.spec = specs[which].text(),
                    .origin = environment.origin,
                    .threads = threads,
                    .is_environment = true,
                    .packages = environment.packages};
    auto& setting = settings[which] = {.side = which,
                                       .traces = traces.folder,
                                       .threads = threads,
                                       .isa = comparison.isa,
                                       .sandbox = sandbox_for(comparison, cache),
                                       .environment = environment.root};
    if (setting.sandbox) environment.show(*setting.sandbox);
  }
  auto report = blank_report(comparison, facts, threads);
  report.cpu = system::cpu_model();
  report.needs_speed = core::find_target(comparison.target, comparison.targets).needs_speed;
  std::vector<cases::Case> none;
  enlist(comparison, Layers::last, none, report);

  CommandTrials trials;
  {
    // Traced times are shown beside the speed, so they too need a quiet machine.
    const auto machine =
        comparison.budget ? installs::take_machine(progress) : installs::share_machine(progress);
    trials = check_commands(comparison.workloads, settings, report, progress);
    if (comparison.budget) {
      for (auto& [index, trial] : trials) {
        if (analysis::can_be_timed(report, report.workloads[index])) trial.trace_again(progress);
      }
      progress.begin(fmt::format("Timing for up to {:g} s", comparison.budget->count()));
      time_all({}, none, comparison.workloads, *comparison.budget, std::random_device()(), report,
               progress, comparison.until, &trials);
    }
  }
  if (report.isa.empty()) report.isa = report.installs.candidate.isa;
  for (const auto which : core::both)
    report.installs[which].trace_file = report.workloads.front().logs[which];
  analysis::judge(report);
  return report;
}

}  // namespace upgate::runners
