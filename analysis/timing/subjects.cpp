// Decides how workloads and cases share the timing budget.
#include <map>

#include "analysis/timing/schedule.hpp"
#include "analysis/timing/weighted_workload.hpp"

namespace upgate::analysis {
namespace {

// A whole pass decides the verdict, so it weighs twice as much as its cases together. Half of the
// cases' weight is divided by their time. The rest is divided evenly, because the lightest case may
// be the one that fell to a reference kernel.
constexpr double pass_weight = 2;
constexpr double weight_by_time = 0.5;
constexpr double least_weight = 0.02;
constexpr double named_weight = 0.25;
// A suite has no whole pass, so its cases weigh more than a model's. A probe only confirms a
// fallback: it is quick, and is settled once a large loss is shown or ruled out.
constexpr double suite_weight = 0.05, probe_weight = 0.1, probe_threshold = 0.25;

util::Nanoseconds traced_time(const core::Result& result) {
  return result.sides.baseline.traced_time + result.sides.candidate.traced_time;
}

util::Seconds pair_cost(util::Nanoseconds both_once) { return 20ms + 8 * both_once; }

}  // namespace

std::vector<Schedule::Subject> subjects_of(const core::Report& report) {
  std::vector<Schedule::Subject> subjects;
  std::map<std::string, double> shares;
  for (const auto& workload : report.without_suites()) {
    const auto time_of = [&](const core::Use& use) {
      return use.calls * traced_time(report.find_case(use.case_id));
    };
    util::Nanoseconds pass = 1ns;
    for (const auto& use : workload.uses) pass += time_of(use);
    for (const auto& use : workload.uses) shares[use.case_id] += time_of(use) / pass;
    // However many calls there are, a pair of launches times only so many cases.
    const util::Seconds cost = workload.facts.is_counted
                                   ? pair_cost({}) * std::min(workload.uses.size(), most_drawn)
                                   : pair_cost(pass);
    subjects.push_back({.rule = {.threshold = policy::threshold_of(report, workload),
                                 .blocking_slowdown = std::nullopt},
                        .weight = pass_weight,
                        .alone = true,
                        .named = true,
                        .cost = cost});
  }
  for (const auto& result : report.cases) {
    if (result.depth == core::Depth::checked) continue;
    Rule rule{.threshold = policy::threshold_of(report, result), .blocking_slowdown = std::nullopt};
    if (const auto past = report.policy.slower_case_blocks_past) rule.blocking_slowdown = 1 + *past;
    const bool is_probe = result.depth == core::Depth::probed;
    if (is_probe) rule.threshold = probe_threshold;
    const auto own_weight = result.named      ? named_weight
                            : is_probe        ? probe_weight
                            : result.of_suite ? suite_weight
                                              : least_weight;
    subjects.push_back({.rule = rule,
                        .weight = own_weight + weight_by_time * shares[result.id],
                        .named = result.named,
                        .cost = pair_cost(traced_time(result))});
  }
  return subjects;
}

}  // namespace upgate::analysis
