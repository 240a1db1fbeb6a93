#include "runners/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/verdict.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/defaults.hpp"
#include "runners/compare/isolate.hpp"
#include "runners/compare/passes.hpp"
#include "runners/explore/exploration.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/text.hpp"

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
      if (are_shared && which == Which::baseline) add("--cmake-option", option);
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

// Lists the workloads and their cases in the report, and the same distinct cases in `cases`. The
// layers that only `models` has come last. Returns the place of the first of them.
std::size_t enlist(const Comparison& comparison, std::vector<cases::Case>& cases,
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
    if (!workload.has_networks) add_suite(workload);
  }
  const auto first_layer = cases.size();
  std::ranges::for_each(comparison.workloads, add_suite);
  return first_layer;
}

// Unless the user has chosen the budget, timing ends in time for a default run to keep its length.
util::Seconds timing_budget(const Comparison& comparison, util::Seconds budget,
                            util::Seconds spent) {
  constexpr util::Seconds longest_run{350}, least_budget{100};
  if (comparison.until != Comparison::Until::verdict || comparison.exploring) return budget;
  return std::min(budget,
                  std::max<util::Seconds>(
                      least_budget, std::chrono::floor<std::chrono::seconds>(longest_run - spent)));
}

// A check uses other buffers and another scratchpad than timing does. So the cases to time are
// traced and weighed in launches of their own.
void trace_all(const core::Sides<Worker>& workers, const std::vector<cases::Case>& cases,
               core::Report& report, util::Progress& progress) {
  const auto count = std::ranges::count(report.cases, core::Depth::timed, &core::CaseResult::depth);
  if (count > 0) progress.begin(fmt::format("Tracing {}", util::counted(count, "case")));
  double done = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    auto& result = report.cases[index];
    if (result.depth != core::Depth::timed) continue;
    for (const auto which : core::both) {
      auto& side = result.sides[which];
      if (side.status != Status::ok) continue;
      auto traced = trace_case(workers[which], cases[index]);
      traced.launches += side.launches;
      traced.failures += side.failures;
      // In a launch of its own, a first run also generates the kernels that all primitives share.
      traced.traced_time = std::min(traced.traced_time, side.traced_time);
      traced.checked = side.checked;
      traced.sizes = side.sizes;
      traced.error = side.error;
      traced.cached = side.cached;
      if (side.flaky) traced.flaky = side.flaky;
      side = traced;
    }
    progress.advance(++done / static_cast<double>(count));
  }
}

CommandTrials check_commands(const Comparison& comparison, const Contenders& contenders,
                             core::Report& report, util::Progress& progress) {
  CommandTrials trials;
  for (std::size_t index = 0; index < comparison.workloads.size(); ++index) {
    const auto& workload = comparison.workloads[index];
    if (!workload.facts.command) continue;
    trials.try_emplace(index, workload, contenders.settings(), report.workloads[index])
        .first->second.check(report.installs, progress);
  }
  return trials;
}

std::optional<core::ApiChanges> compare_apis(const core::Sides<Worker>& workers) {
  core::Sides<core::protocol::Api> apis;
  for (const auto which : core::both) {
    const auto done = Launch(workers[which]).ask(core::protocol::Survey{});
    if (!done) return std::nullopt;
    apis[which] = done->api;
  }
  return analysis::api_changes(apis);
}

}  // namespace

void attach(const core::Patches& patches, const fs::path& folder, core::Spec& spec) {
  auto write = [&, number = 0](const core::PatchFile& patch) mutable {
    const auto own = folder / std::to_string(++number);
    fs::create_directories(own);
    const auto file = own / fs::path(patch.path).filename();
    system::write_file(file, patch.text);
    return file.string();
  };
  for (const auto& patch : patches.of_onednn) spec.patches.push_back(write(patch));
  for (const auto& patch : patches.of_acl) spec.acl_patches.push_back(write(patch));
}

core::Report compare(const Comparison& comparison, const installs::Cache& cache,
                     util::Progress& progress) {
  return compare(comparison, Contenders(comparison, cache, progress), progress);
}

core::Report compare(Comparison comparison, const Contenders& contenders,
                     util::Progress& progress) {
  const auto start = Clock::now();
  const auto& target = contenders.target();
  const auto emulated_cpu = target.emulated_cpu(system::architecture());
  const bool emulated = !emulated_cpu.empty() && !target.build_only;
  core::Report report{
      .installs = contenders.facts(),
      .target = comparison.target,
      .cpu = emulated ? emulated_cpu + ", emulated by qemu-user" : system::cpu_model(),
      .isa = comparison.isa.empty() ? contenders.facts().candidate.isa : comparison.isa,
      .threads = contenders.threads(),
      .command = command_of(comparison, contenders.threads()),
      .policy = comparison.policy,
      .emulated = emulated,
      .build_only = target.build_only,
      .needs_speed = target.needs_speed,
      .unapplied = unapplied(target, comparison.specs)};
  if (!contenders.obstacle())
    report.left_out = drop_unfit_defaults(comparison.workloads, contenders.workers().baseline);
  std::vector<cases::Case> cases;
  const auto first_layer = target.build_only ? 0 : enlist(comparison, cases, report);

  if (const auto& obstacle = contenders.obstacle()) {
    report.not_tested = {*obstacle};
  } else {
    CommandTrials commands;
    {
      const auto machine = installs::share_machine(progress);
      // Commands come first, since a mistake in a command is bad input.
      if (!emulated) commands = check_commands(comparison, contenders, report, progress);
      report.api = compare_apis(contenders.workers());
      check_all(contenders.workers(), std::span(cases).first(first_layer), report, progress);
      analysis::choose_timed_cases(report);
      if (!emulated) trace_all(contenders.workers(), cases, report, progress);
    }
    explore(comparison, contenders.workers(), first_layer, cases, report, progress);
    if (comparison.budget && !emulated) {
      const auto spent = Clock::now() - start;
      analysis::choose_probes(report);
      if (const auto cpus = std::ssize(system::available_cpus().allowed); report.threads > cpus)
        progress.warn(
            fmt::format("{} threads share {} CPUs, so times will be noisy", report.threads, cpus));
      const auto machine = installs::take_machine(progress);
      const auto budget = timing_budget(comparison, *comparison.budget, spent);
      progress.begin(fmt::format("Timing for up to {:g} s", budget.count()));
      time_all(contenders.workers(), cases, comparison.workloads, budget, std::random_device()(),
               report, progress, comparison.until, &commands);
    }
  }
  analysis::judge(report);
  return report;
}

core::Sweep sweep(Comparison comparison, const Strings& isas, const std::vector<int>& thread_counts,
                  const installs::Cache& cache, util::Progress& progress) {
  std::vector<Comparison> points;
  for (const auto& isa : isas) {
    for (const int threads : thread_counts) {
      comparison.isa = isa;
      comparison.threads = threads;
      points.push_back(with_defaults(comparison));
    }
  }
  std::deque<Contenders> contenders;
  for (const auto& point : points) {
    const auto& [baseline, candidate] = contenders.emplace_back(point, cache, progress).facts();
    // A failed build is the same at every point, and slow to repeat.
    const auto unbuilt = [](const auto& facts) {
      return facts.fault && facts.fault->kind == Kind::build;
    };
    if (unbuilt(baseline) || unbuilt(candidate)) break;
  }
  core::Sweep sweep;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    if (contenders.size() > 1)
      progress.begin(fmt::format("Report {} of {}", index + 1, contenders.size()));
    sweep.reports.push_back(compare(points[index], contenders[index], progress));
  }
  analysis::judge(sweep);
  return sweep;
}

}  // namespace upgate::runners
