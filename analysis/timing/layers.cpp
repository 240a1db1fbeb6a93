#include "analysis/timing/layers.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <functional>

#include "analysis/timing/speedup.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
namespace {

using Times = core::Sides<util::Nanoseconds>;

// Noise only ever adds time, and so does being the first run. The runs are ranked by both sides'
// times at once, so that the choice favours neither side.
std::vector<Times> undisturbed(LayerTimes runs) {
  std::ranges::sort(
      runs, {}, [](auto& run) { return run.time.baseline.count() * run.time.candidate.count(); });
  runs.resize(runs.size() - std::max<std::size_t>(1, runs.size() / 4));
  std::erase_if(runs, std::mem_fn(&LayerTime::descheduled));
  return util::map(runs, &LayerTime::time);
}

// The mean of the middle half. Ratios have two peaks, one for each order of the sides, and a median
// would jump between them.
double typical_log_ratio(std::span<const Times> runs) {
  auto values = util::map(runs, [](auto& run) { return std::log(run.baseline / run.candidate); });
  std::ranges::sort(values);
  const auto cut = (std::ssize(values) + 1) / 4;
  return boost::math::statistics::mean(values.begin() + cut, values.end() - cut);
}

void add(Times& sum, const Times& times, double factor = 1) {
  for (const auto which : core::both) sum[which] += factor * times[which];
}

// The calls of one case. They find the caches in different states, so each has a typical time of
// its own. They run the same code, so they share one ratio.
class Calls {
 public:
  void add_call(const LayerTimes& runs) {
    if (count_++ == 0) first_ = runs.front().time;
    for (const auto& run : std::span(runs).subspan(1))
      add(means_, run.time, 1 / static_cast<double>(runs.size() - 1));
    const auto kept = undisturbed(runs);
    if (kept.empty()) return;
    ++typical_count_;
    add(typical_, observe(kept).time);
    util::append(undisturbed_, kept);
  }

  [[nodiscard]] double count() const { return count_; }

  // On a busy CPU, a layer that outlasts a time slice is never undisturbed. Its median would then
  // be precise and wrong, since both sides wait for the same whole slices. Its mean is only noisy.
  [[nodiscard]] core::Observation of_one_call() const {
    Times time;
    if (undisturbed_.empty()) {
      add(time, means_, 1 / count_);
    } else {
      add(time, with_ratio(typical_, typical_log_ratio(undisturbed_)), 1 / typical_count_);
    }
    return {
        .time = time, .log_ratio = std::log(time.baseline / time.candidate), .first_run = first_};
  }

 private:
  double count_ = 0, typical_count_ = 0;
  Times first_;
  Times means_, typical_;  // sums over the calls
  std::vector<Times> undisturbed_;
};

}  // namespace

PassObservation observe_pass(std::span<const LayerTimes> runs, std::span<const int> case_of_layer) {
  std::vector<Calls> of_case(std::ranges::max(case_of_layer) + 1);
  PassObservation pass;
  for (std::size_t layer = 0; layer < case_of_layer.size(); ++layer) {
    const auto own = util::map(runs, [&](const LayerTimes& run) { return run[layer]; });
    of_case[case_of_layer[layer]].add_call(own);
    add(pass.whole.first_run, own.front().time);
    for (const auto& run : own) pass.whole.timed += run.time.baseline + run.time.candidate;
  }
  for (const auto& calls : of_case)
    add(pass.whole.time, pass.cases.emplace_back(calls.of_one_call()).time, calls.count());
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
