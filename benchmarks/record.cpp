// Records the default comparison's subjects on a version and a copy of its files, for `resample`
// and for the tests.

#include <algorithm>
#include <utility>

#include "analysis/timing/schedule.hpp"
#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/recording.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"
#include "util/ranges.hpp"

namespace upgate::benchmarks {
namespace {
using system::Clock;

class Recorder {
 public:
  Recorder(const runners::Comparison& comparison, core::Sides<runners::Worker> workers,
           const core::Report& report)
      : comparison_(comparison),
        workers_(std::move(workers)),
        recording_{.subjects = analysis::subjects_of(report)} {
    for (const auto& workload : report.without_suites()) recording_.ids.push_back(workload.id);
    recording_.times.resize(recording_.ids.size());
    for (const auto& result : report.cases) {
      recording_.ids.push_back(result.id);
      recording_.times.push_back(result.sides.baseline.traced_time);
    }
    for (auto& subject : recording_.subjects) subject.cost = {};
  }

  Recording record(std::size_t pairs) {
    charged_ = Clock::now();
    while (recording_.log_ratios.size() < pairs) {
      recording_.log_ratios.emplace_back(recording_.ids.size());
      for (const auto& workload : comparison_.workloads)
        workload.is_suite ? time_cases(workload.cases) : time_pass(workload);
    }
    for (auto& subject : recording_.subjects) subject.cost /= static_cast<double>(pairs);
    return recording_;
  }

 private:
  [[nodiscard]] std::size_t index_of(const std::string& id) const {
    return std::ranges::find(recording_.ids, id) - recording_.ids.begin();
  }

  void keep(std::size_t index, const core::Observation& observation) {
    recording_.log_ratios.back()[index] = observation.log_ratio;
    recording_.times[index] = observation.time.baseline;
    const auto before = std::exchange(charged_, Clock::now());
    recording_.subjects[index].cost += charged_ - before;
  }

  void time_pass(const core::Workload& workload) {
    const auto guesses =
        util::map(workload.cases, [&](auto& each) { return recording_.times[index_of(each.id)]; });
    const auto pass = runners::Pair(workers_, Clock::time_point::max(), random_)
                          .observe_pass(runners::script_of(workload), guesses, 1h);
    if (!pass) throw std::runtime_error("the worker failed on " + workload.id);
    keep(index_of(workload.id), pass->whole);
    for (std::size_t place = 0; place < workload.cases.size(); ++place) {
      const auto index = index_of(workload.cases[place].id);
      if (recording_.subjects[index].pass == index_of(workload.id)) keep(index, pass->cases[place]);
    }
  }

  void time_cases(std::vector<cases::Case> cases) {
    std::ranges::shuffle(cases, random_);
    runners::Pair pair(workers_, Clock::time_point::max(), random_);
    for (const auto& each : cases) {
      const auto index = index_of(each.id);
      const auto time = recording_.times[index];
      const auto observation = pair.observe(
          runners::script_of(each), recording_.log_ratios.size() > 1
                                        ? std::optional(core::Sides<util::Nanoseconds>{time, time})
                                        : std::nullopt);
      if (!observation) throw std::runtime_error("the worker failed on " + each.id);
      keep(index, *observation);
    }
  }

  const runners::Comparison& comparison_;
  core::Sides<runners::Worker> workers_;
  Recording recording_;
  std::mt19937 random_{std::random_device{}()};
  Clock::time_point charged_;
};

void record_pairs(const Arguments& arguments) {
  Bench bench;
  const runners::Comparison comparison{
      .specs = {bench.real(), bench.copy()}, .workloads = timed_defaults(), .budget = std::nullopt};
  const runners::Contenders contenders(comparison, bench.cache, bench.quiet);
  Recorder recorder(comparison, contenders.workers(), compare(comparison, contenders, bench.quiet));
  const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
  const auto neighbour = arguments.back() == "busy" ? busy_neighbour() : nullptr;
  save(recorder.record(std::stoul(arguments[1])), arguments[0]);
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "record FILE PAIRS [busy]", record_pairs);
}
