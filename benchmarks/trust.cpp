// Runs whole comparisons whose right answer is known, and counts those that get it.

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <iostream>
#include <random>

#include "benchmarks/support/bench.hpp"
#include "util/ranges.hpp"

namespace upgate::benchmarks {
namespace {
using namespace std::chrono_literals;
using core::Kind;

struct Trial {
  runners::Comparison comparison;
  std::function<bool(const core::Report&)> is_right;
  std::string note;
};

std::vector<core::Finding> speed_findings(const core::Report& report) {
  auto findings = report.findings;
  std::erase_if(findings, [](const core::Finding& finding) {
    return finding.kind != Kind::slower && finding.kind != Kind::faster;
  });
  return findings;
}

Trial make_trial(const Bench& bench, const std::string& scenario, std::mt19937& random) {
  runners::Comparison comparison{.specs = {bench.real(), bench.real()},
                                 .workloads = timed_defaults()};
  if (scenario == "same" || scenario == "copy") {
    if (scenario == "copy") comparison.specs.candidate = bench.copy();
    return {comparison, [](const core::Report& report) { return speed_findings(report).empty(); }};
  }
  if (scenario == "whole-model") {
    comparison.specs.candidate = bench.plant_everywhere(0.03);
    return {comparison, [](const core::Report& report) {
              return std::ranges::all_of(report.without_suites(), [](auto& workload) {
                return workload.speed.change == core::Change::slower;
              });
            }};
  }
  if (scenario == "one-case") {
    auto cases = plantable(cases_of(comparison.workloads));
    std::erase_if(cases, [&](const cases::Case& each) {
      return !util::has(comparison.workloads[0].cases, each.id, &cases::Case::id);
    });
    const auto& chosen = cases[random() % cases.size()];
    comparison.specs.candidate = bench.plant({{chosen, 0.1}});
    return {comparison,
            [id = chosen.id](const core::Report& report) {
              const auto findings = speed_findings(report);
              return findings.size() == 1 && findings[0].kind == Kind::slower &&
                     findings[0].case_id == id;
            },
            chosen.id};
  }
  if (scenario != "speedup") throw std::runtime_error("there is no scenario " + scenario);
  constexpr double speedup = 1.7;
  comparison.workloads.resize(1);
  comparison.specs.baseline = bench.plant_everywhere(speedup - 1);
  return {comparison, [](const core::Report& report) {
            const auto& speed = report.workloads[0].speed;
            return speed.change == core::Change::faster &&
                   std::abs(speed.speedup.value_or(0) / speedup - 1) <= 0.05;
          }};
}

void print(const core::Report& report, const Trial& trial) {
  std::cout << (trial.is_right(report) ? "right: " : "WRONG: ") << timing_text(report);
  if (!trial.note.empty())
    std::cout << fmt::format("  planted, {}: {}\n",
                             speedup_text(report.find_case(trial.note).speed), trial.note);
  if (trial.is_right(report) && report.findings.size() == speed_findings(report).size()) return;
  for (const auto& finding : report.findings)
    std::cout << fmt::format("  {}: {} {} {}\n", name_of(finding.kind), finding.summary,
                             finding.workload, finding.case_id);
}

void count_right_answers(const Arguments& arguments) {
  Bench bench;
  std::mt19937 random(std::random_device{}());
  const auto neighbour = arguments.back() == "busy" ? busy_neighbour() : nullptr;
  std::vector<double> seconds;
  std::vector<double> shares;
  int right = 0;
  for (int left = std::stoi(arguments[1]); left > 0; --left) {
    const auto trial = make_trial(bench, arguments[0], random);
    const auto report = runners::compare(trial.comparison, bench.cache, bench.quiet);
    if (!report.kernel_share()) throw std::runtime_error("nothing was timed: " + report.reason);
    print(report, trial);
    right += trial.is_right(report) ? 1 : 0;
    seconds.push_back(report.timing.value_or(0s).count());
    shares.push_back(report.kernel_share().value_or(0));
  }
  using boost::math::statistics::median;
  std::cout << fmt::format("{}: {} of {} right; medians: {:.0f} s of timing, {:.1f} % in kernels\n",
                           arguments[0], right, seconds.size(), median(seconds),
                           100 * median(shares));
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "trust same|copy|one-case|whole-model|speedup RUNS [busy]",
                  count_right_answers);
}
