#include "runners/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <random>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/verdict.hpp"
#include "core/versions/build_options.hpp"
#include "runners/compare/blank_report.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/defaults.hpp"
#include "runners/compare/environments.hpp"
#include "runners/compare/isolate.hpp"
#include "runners/compare/passes.hpp"
#include "runners/dispatch/creation_pass.hpp"
#include "runners/dispatch/other_cpus.hpp"
#include "runners/explore/exploration.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

bool has_environment(const Comparison& comparison) {
  return comparison.specs.baseline.is_environment() || comparison.specs.candidate.is_environment();
}

void describe_target(const core::Target& target, core::Report& report) {
  report.build_only = target.build_only;
  report.needs_speed = target.needs_speed;
  report.cpu = system::cpu_model();
  if (target.build_only) return;
  if (const auto* cpu = target.pretended_cpu()) {
    report.dispatch_only = true;
    report.cpu = fmt::format("{}, pretended on {}", cpu->product, report.cpu);
  } else if (const auto name = target.emulated_cpu(system::architecture()); !name.empty()) {
    report.emulated = true;
    report.cpu = name + ", emulated by qemu-user";
  }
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

void add_pin_options(const Strings& options, const core::Target& target, core::Spec& spec) {
  const auto kept = util::filter(
      options, [&](auto& option) { return !core::sets_option(target.cmake_options, option); });
  spec.cmake_options.insert(spec.cmake_options.begin(), kept.begin(), kept.end());
}

core::Report compare(const Comparison& comparison, const installs::Cache& cache,
                     util::Progress& progress) {
  if (has_environment(comparison)) return compare_environments(comparison, cache, progress);
  return compare(comparison, Contenders(comparison, cache, progress), progress);
}

core::Report compare(Comparison comparison, const Contenders& contenders,
                     util::Progress& progress) {
  const auto start = Clock::now();
  const auto& target = contenders.target();
  auto report = blank_report(comparison, contenders.facts(), contenders.threads());
  describe_target(target, report);
  report.unapplied = unapplied(target, comparison.specs);
  const auto& obstacle = contenders.obstacle();
  if (!obstacle && is_default_run(comparison.workloads)) {
    report.left_out = drop_unbuilt_defaults(comparison.workloads, contenders.workers());
    const bool is_plain_x86 = !report.emulated && !report.dispatch_only && comparison.isa.empty() &&
                              system::architecture() == core::x86_64;
    // Another CPU may have kernels for a workload that is dropped here.
    if (is_plain_x86) try_other_cpus(comparison, contenders, report, progress);
    util::append(report.left_out,
                 drop_unfit_defaults(comparison.workloads, contenders.workers().baseline));
  }
  std::vector<cases::Case> cases;
  const auto first_layer = target.build_only ? 0 : enlist(comparison, Layers::last, cases, report);

  if (obstacle) {
    report.not_tested = {*obstacle};
  } else if (report.dispatch_only) {
    report.api = compare_apis(contenders.workers());
    compare_dispatch(comparison, contenders.workers(), cases, report, progress);
  } else {
    CommandTrials commands;
    {
      const auto machine = installs::share_machine(progress);
      // Commands come first, since a mistake in a command is bad input.
      if (!report.emulated)
        commands = check_commands(comparison.workloads, contenders.settings(), report, progress);
      report.api = compare_apis(contenders.workers());
      check_all(contenders.workers(), std::span(cases).first(first_layer), report, progress);
      analysis::choose_timed_cases(report);
      if (!report.emulated) trace_all(contenders.workers(), cases, report, progress);
    }
    explore(comparison, contenders.workers(), first_layer, cases, report, progress);
    if (comparison.budget && report.emulated) {
      count_instructions(contenders.counters(), cases, *comparison.budget, report, progress);
    } else if (comparison.budget) {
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
  core::Sweep sweep;
  std::deque<Contenders> contenders;
  for (const auto& point : points) {
    if (has_environment(point)) {
      sweep.reports.push_back(compare_environments(point, cache, progress));
      continue;
    }
    const auto& [baseline, candidate] = contenders.emplace_back(point, cache, progress).facts();
    // A failed build is the same at every point, and slow to repeat.
    const auto unbuilt = [](const auto& facts) {
      return facts.fault && facts.fault->kind == Kind::build;
    };
    if (unbuilt(baseline) || unbuilt(candidate)) break;
  }
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    if (contenders.size() > 1)
      progress.begin(fmt::format("Report {} of {}", index + 1, contenders.size()));
    sweep.reports.push_back(compare(points[index], contenders[index], progress));
  }
  analysis::judge(sweep);
  return sweep;
}

}  // namespace upgate::runners
