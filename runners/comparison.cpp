#include "runners/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <random>

#include "analysis/verdict.hpp"
#include "core/text.hpp"
#include "runners/contenders.hpp"
#include "runners/solo.hpp"
#include "runners/timing.hpp"
#include "system/cpu.hpp"

namespace upgate::runners {
namespace {

std::vector<std::string> command_of(const Comparison& comparison, int threads) {
  std::vector<std::string> command{"upgate",
                                   "compare",
                                   comparison.specs.baseline.text(),
                                   comparison.specs.candidate.text(),
                                   "--threads",
                                   std::to_string(threads)};
  const auto add = [&](const std::string& flag, const std::string& value) {
    command.insert(command.end(), {flag, value});
  };
  for (const auto which : core::both) {
    const auto& spec = comparison.specs[which];
    for (const auto& option : spec.cmake_options)
      add(fmt::format("--{}-cmake-option", name_of(which)), option);
    for (const auto& patch : spec.patches) add(fmt::format("--{}-patch", name_of(which)), patch);
  }
  if (!comparison.isa.empty()) add("--isa", comparison.isa);
  if (!comparison.policy.file.empty()) add("--config", comparison.policy.file);
  if (comparison.timeout != Comparison::usual_timeout)
    add("--timeout", fmt::format("{}", comparison.timeout.count()));
  return command;
}

// Lists the workloads and their cases in the report. Returns the cases, each once, in its order.
std::vector<core::Case> enlist(const Comparison& comparison, core::Report& report) {
  std::vector<core::Case> cases;
  const auto add = [&](const core::Case& each, bool named) {
    if (std::ranges::count(cases, each.id, &core::Case::id) > 0) return;
    cases.push_back(each);
    report.cases.push_back({{.id = each.id}, named});
  };
  for (const auto& each : comparison.cases) add(each, true);
  for (const auto& workload : comparison.workloads) {
    report.workloads.push_back({{.id = workload.id}, workload.name, uses_of(workload)});
    for (const auto& each : workload.cases) add(each, false);
  }
  return cases;
}

void trace_all(const core::Sides<Worker>& workers, const std::vector<core::Case>& cases,
               core::Report& report, core::Progress& progress) {
  const auto machine = installs::share_machine(progress);
  progress.begin(fmt::format("Tracing {}", core::counted(cases.size(), "case")));
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (const auto which : core::both)
      report.cases[index].sides[which] = trace_case(workers[which], cases[index]);
    progress.advance(static_cast<double>(index + 1) / static_cast<double>(cases.size()));
  }
}

void warn_about_threads(const core::Report& report, core::Progress& progress) {
  if (const auto cpus = std::ssize(system::available_cpus().allowed); report.threads > cpus) {
    progress.warn(
        fmt::format("{} threads share {} CPUs, so times will be noisy", report.threads, cpus));
  }
}

}  // namespace

core::Report compare(const Comparison& comparison, const installs::Cache& cache,
                     core::Progress& progress) {
  return compare(comparison, Contenders(comparison, cache, progress), progress);
}

core::Report compare(const Comparison& comparison, const Contenders& contenders,
                     core::Progress& progress) {
  core::Report report{
      .installs = contenders.facts(),
      .target = comparison.target,
      .cpu = system::cpu_model(),
      .isa = comparison.isa.empty() ? contenders.facts().candidate.isa : comparison.isa,
      .threads = contenders.threads(),
      .command = command_of(comparison, contenders.threads()),
      .policy = comparison.policy};
  const auto cases = enlist(comparison, report);

  if (const auto& obstacle = contenders.obstacle()) {
    report.not_tested = {*obstacle};
  } else {
    trace_all(contenders.workers(), cases, report, progress);
    if (comparison.budget) {
      warn_about_threads(report, progress);
      const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, [&] {
        progress.begin("Waiting for another upgate's build or timing to end");
      });
      progress.begin(fmt::format("Timing for up to {:g} s", comparison.budget->count()));
      time_all(contenders.workers(), cases, comparison.workloads, *comparison.budget,
               std::random_device()(), report, progress, comparison.until);
    }
  }
  analysis::judge(report);
  return report;
}

core::Sweep sweep(Comparison comparison, const std::vector<std::string>& isas,
                  const std::vector<int>& thread_counts, const installs::Cache& cache,
                  core::Progress& progress) {
  std::vector<Comparison> points;
  for (const auto& isa : isas) {
    for (const int threads : thread_counts) {
      comparison.isa = isa;
      comparison.threads = threads;
      points.push_back(comparison);
    }
  }
  std::deque<Contenders> contenders;
  for (const auto& point : points) {
    const auto& [baseline, candidate] = contenders.emplace_back(point, cache, progress).facts();
    // A failed build is the same at every point, and slow to repeat.
    const auto unbuilt = [](const auto& facts) {
      return facts.fault && facts.fault->kind == core::Kind::build;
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
