#include "analysis/timing/layers.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/timing/speedup.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
namespace {

// Noise only ever adds time. The runs are ranked by both sides' times at once, so that the choice
// favours neither side.
LayerTimes quieter_half(LayerTimes runs) {
  std::ranges::sort(runs, {},
                    [](auto& times) { return times.baseline.count() * times.candidate.count(); });
  runs.resize((runs.size() + 1) / 2);
  return runs;
}

void add(core::Sides<util::Nanoseconds>& sum, const core::Sides<util::Nanoseconds>& times,
         double factor = 1) {
  for (const auto which : core::both) sum[which] += factor * times[which];
}

}  // namespace

PassObservation observe_pass(std::span<const LayerTimes> runs, std::span<const int> case_of_layer) {
  // A case's calls find the caches in different states, so each call has a typical time of its own.
  // They run the same code, so they share one ratio.
  struct Calls {
    double count = 0;
    core::Sides<util::Nanoseconds> time, first;
    LayerTimes quiet;
  };
  std::vector<Calls> of_case(std::ranges::max(case_of_layer) + 1);
  PassObservation pass;
  for (std::size_t layer = 0; layer < case_of_layer.size(); ++layer) {
    const auto own = util::map(runs, [&](const LayerTimes& run) { return run[layer]; });
    const auto quiet = quieter_half(own);
    auto& calls = of_case[case_of_layer[layer]];
    if (calls.count++ == 0) calls.first = own.front();
    add(calls.time, observe(quiet).time);
    util::append(calls.quiet, quiet);
    add(pass.whole.first_run, own.front());
    for (const auto& [baseline, candidate] : own) pass.whole.timed += baseline + candidate;
  }
  for (const auto& calls : of_case) {
    const double log_ratio = observe(calls.quiet).log_ratio;
    const auto time = with_ratio(calls.time, log_ratio);
    add(pass.whole.time, time);
    pass.cases.push_back({.time = {time.baseline / calls.count, time.candidate / calls.count},
                          .log_ratio = log_ratio,
                          .first_run = calls.first});
  }
  pass.whole.log_ratio = std::log(pass.whole.time.baseline / pass.whole.time.candidate);
  return pass;
}

// Each side's time is divided by the uses' mean shares of that side's pass.
void apportion(std::span<const PassObservation> pairs, core::WorkloadResult& workload) {
  auto& speed = workload.speed;
  if (!speed.time || !speed.speedup) return;
  const auto whole = speed.time.emplace(with_ratio(*speed.time, std::log(*speed.speedup)));
  for (std::size_t index = 0; auto& use : workload.uses) {
    use.time = core::each_side([&](core::Which which) {
      double shares = 0;
      for (const auto& pair : pairs)
        shares += use.calls * pair.cases[index].time[which] / pair.whole.time[which];
      return whole[which] * shares / pairs.size();
    });
    ++index;
  }
}

}  // namespace upgate::analysis
