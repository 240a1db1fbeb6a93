#include "analysis/timing/weighted_workload.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/timing/speedup.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
namespace {

struct Weighed {
  const core::Use* use;
  double time;
};

bool counts(const core::Report& report, const core::Result& result) {
  return report.works_on_both(result) && !result.is_too_flaky;
}

std::vector<core::Skipped> skipped_cpu_work(const core::WorkloadResult& workload) {
  return util::filter(workload.facts.skipped, &core::Skipped::is_cpu_work);
}

std::vector<Weighed> heaviest_first(const core::Report& report,
                                    const core::WorkloadResult& workload) {
  std::vector<Weighed> all;
  for (const auto& use : workload.uses) {
    const auto& result = report.find_case(use.case_id);
    const auto both = result.sides.baseline.traced_time + result.sides.candidate.traced_time;
    if (counts(report, result))
      all.push_back({&use, static_cast<double>(use.calls) * (both.count() + 1)});
  }
  std::ranges::stable_sort(all, std::greater{}, &Weighed::time);
  return all;
}

}  // namespace

void choose_timed_cases(core::Report& report) {
  for (const auto& workload : report.workloads) {
    if (!workload.facts.is_counted) continue;
    auto heaviest = heaviest_first(report, workload);
    heaviest.resize(std::min(heaviest.size(), most_timed_cases));
    for (const auto& [use, time] : heaviest)
      report.find_case(use->case_id).depth = core::Depth::timed;
  }
}

bool has_logged_times(const core::WorkloadResult& workload) {
  return coverage_of(workload.uses, skipped_cpu_work(workload)).of_time.has_value();
}

double share_that_ran(const core::Report& report, const core::WorkloadResult& workload) {
  const auto skipped = skipped_cpu_work(workload);
  double timed_calls = 0;
  double logged = 0;
  const auto add_time = [&](const auto& part) {
    if (part.logged.count() > 0) timed_calls += static_cast<double>(part.calls);
    logged += part.logged.count();
  };
  std::ranges::for_each(workload.uses, add_time);
  std::ranges::for_each(skipped, add_time);
  // A call without a time, as on a line that is cut short, weighs as much as an average call.
  const double average = timed_calls > 0 ? logged / timed_calls : 1;
  const auto weight_of = [&](const auto& part) {
    return part.logged.count() > 0 ? part.logged.count()
                                   : average * static_cast<double>(part.calls);
  };

  double ran = 0;
  double missed = 0;
  for (const auto& use : workload.uses)
    (counts(report, report.find_case(use.case_id)) ? ran : missed) += weight_of(use);
  for (const auto& part : skipped) missed += weight_of(part);
  return ran > 0 ? ran / (ran + missed) : 0;
}

std::vector<Draw> draw_cases(const core::Report& report, const core::WorkloadResult& workload,
                             std::mt19937& random) {
  const auto all = heaviest_first(report, workload);
  std::vector<double> from_here(all.size() + 1);
  for (auto place = all.size(); place-- > 0;)
    from_here[place] = from_here[place + 1] + all[place].time;

  std::vector<Draw> draws;
  std::size_t place = 0;
  const auto step = [&] { return from_here[place] / static_cast<double>(most_drawn - place); };
  for (; place < all.size() &&
         (all.size() <= most_drawn || (place + 1 < most_drawn && all[place].time >= step()));
       ++place)
    draws.push_back({all[place].use->case_id, static_cast<double>(all[place].use->calls)});
  if (place == all.size()) return draws;

  // Systematic sampling: even steps along the rest, from a random start.
  const double length = step();
  for (double ahead = std::uniform_real_distribution(0.0, length)(random); place < all.size();
       ++place) {
    const auto& [use, time] = all[place];
    ahead -= time;
    if (ahead >= 0) continue;
    ahead += length;
    draws.push_back({use->case_id, static_cast<double>(use->calls) * length / time});
  }
  return draws;
}

core::Observation weighted_sum(std::span<const Draw> draws,
                               std::span<const core::Observation> observations) {
  core::Observation sum;
  for (std::size_t place = 0; place < draws.size(); ++place) {
    const auto& each = observations[place];
    const auto time = with_ratio(each.time, each.log_ratio);
    for (const auto which : core::both) sum.time[which] += draws[place].calls * time[which];
  }
  sum.log_ratio = std::log(sum.time.baseline / sum.time.candidate);
  return sum;
}

}  // namespace upgate::analysis
