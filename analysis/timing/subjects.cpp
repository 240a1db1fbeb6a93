// Lists what the timing pass times, each with its rule and a guess at its cost.
#include <map>

#include "analysis/timing/schedule.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/verdict.hpp"

namespace upgate::analysis {
namespace {

// A probe only confirms a fallback, so it is settled once a large loss is shown or ruled out.
constexpr double probe_threshold = 0.25;

util::Nanoseconds traced_time(const core::Result& result) {
  return result.sides.baseline.traced_time + result.sides.candidate.traced_time;
}

util::Seconds pair_cost(util::Nanoseconds both_once) { return 20ms + 8 * both_once; }

util::Seconds pair_cost(const core::Report& report, const core::WorkloadResult& workload) {
  // However many calls there are, a pair of launches times only so many cases.
  if (workload.facts.is_counted) return pair_cost(0ns) * std::min(workload.uses.size(), most_drawn);
  util::Nanoseconds pass{};
  for (const auto& use : workload.uses)
    pass += use.calls * traced_time(report.find_case(use.case_id));
  return pair_cost(pass);
}

// A slower workload blocks from its threshold on, unless the policy accepts a loss up to a limit.
Rule rule_of(const core::Report& report, const core::WorkloadResult& workload) {
  const auto excluded = policy::slowdown_to_exclude(report, workload);
  return {.threshold = policy::threshold_of(report, workload),
          .blocking_slowdown =
              excluded > policy::excluded_of_workload ? excluded : std::optional<double>()};
}

Rule rule_of(const core::Report& report, const core::CaseResult& result) {
  if (result.depth == core::Depth::probed)
    return {.threshold = probe_threshold, .blocking_slowdown = 1 + probe_threshold};
  const auto past = report.policy.slower_case_blocks_past;
  return {.threshold = policy::threshold_of(report, result),
          .blocking_slowdown = past ? std::optional(1 + *past) : std::nullopt};
}

}  // namespace

void for_each_subject(const core::Report& report,
                      const std::function<void(std::size_t)>& on_workload,
                      const std::function<void(std::size_t)>& on_case) {
  for (std::size_t index = 0; index < report.workloads.size(); ++index) {
    if (!report.workloads[index].is_suite) on_workload(index);
  }
  for (std::size_t index = 0; index < report.cases.size(); ++index) {
    if (report.cases[index].is_in_timing_pass()) on_case(index);
  }
}

std::vector<Schedule::Subject> subjects_of(const core::Report& report) {
  std::vector<Schedule::Subject> subjects;
  // For each case, the first pass that has it and can be timed, and its calls there.
  std::map<std::string, std::pair<std::size_t, std::int64_t>> layers;
  const auto add_workload = [&](std::size_t index) {
    const auto& workload = report.workloads[index];
    if (!workload.facts.is_counted && can_be_timed(report, workload)) {
      for (const auto& use : workload.uses)
        layers.try_emplace(use.case_id, subjects.size(), use.calls);
    }
    subjects.push_back({.rule = rule_of(report, workload),
                        .alone = true,
                        .named = true,
                        .cost = pair_cost(report, workload)});
  };
  const auto add_case = [&](std::size_t index) {
    const auto& result = report.cases[index];
    auto& subject =
        subjects.emplace_back(Schedule::Subject{.rule = rule_of(report, result),
                                                .named = result.named,
                                                .cost = pair_cost(traced_time(result))});
    // A named case means the same whatever else runs, so it is always timed alone.
    if (const auto layer = layers.find(result.id); layer != layers.end() && !result.named)
      std::tie(subject.pass, subject.calls) = layer->second;
  };
  for_each_subject(report, add_workload, add_case);
  return subjects;
}

}  // namespace upgate::analysis
