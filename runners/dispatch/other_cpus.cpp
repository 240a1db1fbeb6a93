#include "runners/dispatch/other_cpus.hpp"

#include <fmt/core.h>

#include <future>

#include "analysis/findings/findings.hpp"
#include "runners/compare/blank_report.hpp"
#include "runners/dispatch/cpuid_table.hpp"
#include "runners/dispatch/creation_pass.hpp"
#include "system/cpu.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

// No batch starts after this. One takes up to 5 s on an old host.
constexpr util::Seconds longest_on_other_cpus{25};

struct CpuOutcome {
  std::optional<core::OtherCpu> summary;
  std::optional<core::NotTested> left_out;
};

CpuOutcome try_cpu(Comparison comparison, const Contenders& contenders, const core::X86Cpu& cpu,
                   Clock::time_point deadline) {
  comparison.target = fmt::format("x86-64:{}", cpu.name);
  const int threads = comparison.threads > 0 ? comparison.threads : cpu.cores;
  auto report = blank_report(comparison, contenders.facts(), threads);
  report.dispatch_only = true;
  core::Sides<Worker> workers;
  for (const auto which : core::both) {
    workers[which] = on_cpu(contenders.workers()[which], cpuid_table_of(cpu), threads);
    const Launch launch(workers[which]);
    const auto& failure = launch.failure();
    const auto why = failure
                         ? fmt::format("the {} does not load: {}", name_of(which), failure->detail)
                         : why_not_on_cpu(which, launch.loaded());
    if (!why.empty()) return {.left_out = core::NotTested{report.target, why}};
    report.isa = launch.loaded().isa;
  }
  std::vector<cases::Case> cases;
  // What is in use comes first, in case the time ends.
  enlist(comparison, Layers::before_suites, cases, report);
  util::Progress quiet;
  const auto left = cases.size() - create_all(workers, cases, report, deadline, quiet);
  CpuOutcome outcome{analysis::summary_for_other_cpu(report)};
  if (left > 0)
    outcome.left_out = {fmt::format("{} on {}", util::counted(left, "case"), report.target),
                        "this machine is too slow for them; give that --target"};
  return outcome;
}

}  // namespace

void try_other_cpus(const Comparison& comparison, const Contenders& contenders,
                    core::Report& report, util::Progress& progress) {
  const auto machine = installs::share_machine(progress);
  progress.begin("Creating the cases for other CPUs");
  const auto start = Clock::now();
  const auto deadline = from_now(longest_on_other_cpus);
  std::vector<std::future<CpuOutcome>> tasks;
  for (const auto& cpu : core::x86_cpus()) {
    if (cpu.is_in_default_run && !system::is_cpu(cpu.family, cpu.model))
      tasks.push_back(std::async(std::launch::async, try_cpu, comparison, std::cref(contenders),
                                 cpu, deadline));
  }
  for (auto& task : tasks) {
    while (task.wait_for(200ms) != std::future_status::ready)
      progress.advance((Clock::now() - start) / longest_on_other_cpus);
    auto [summary, left_out] = task.get();
    if (summary) report.other_cpus.push_back(std::move(*summary));
    if (left_out) report.left_out.push_back(std::move(*left_out));
  }
}

}  // namespace upgate::runners
