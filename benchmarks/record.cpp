// Records a version against a copy of its files, for `resample` and for the tests.

#include <algorithm>
#include <utility>

#include "analysis/timing/schedule.hpp"
#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/recording.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"

namespace upgate::benchmarks {
namespace {

void record_pairs(const Arguments& arguments) {
  Bench bench;
  const runners::Comparison comparison{
      .specs = {bench.real(), bench.copy()}, .workloads = models(), .budget = std::nullopt};
  const runners::Contenders contenders(comparison, bench.cache, bench.quiet);
  Recording recording{.subjects =
                          analysis::subjects_of(compare(comparison, contenders, bench.quiet))};
  std::vector<runners::Script> scripts;
  std::vector<std::vector<std::size_t>> launches;
  const auto add = [&](const auto& subject) {
    launches.back().push_back(scripts.size());
    scripts.push_back(runners::script_of(subject));
    recording.ids.push_back(subject.id);
  };
  for (const auto& workload : comparison.workloads) {
    launches.emplace_back();
    add(workload);
  }
  launches.emplace_back();
  for (const auto& each : cases_of(comparison.workloads)) add(each);

  const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
  const auto neighbour = arguments.back() == "busy" ? busy_neighbour() : nullptr;
  std::mt19937 random(std::random_device{}());
  std::vector<std::optional<core::Sides<util::Nanoseconds>>> times(scripts.size());
  recording.log_ratios.assign(std::stoul(arguments[1]), std::vector<double>(scripts.size()));
  for (auto& subject : recording.subjects) subject.cost = {};
  auto charged = system::Clock::now();
  for (auto& log_ratios : recording.log_ratios) {
    for (auto& launch : launches) {
      std::ranges::shuffle(launch, random);
      runners::Pair pair(contenders.workers(), system::Clock::time_point::max(), random);
      for (const auto index : launch) {
        const auto observation = pair.observe(scripts[index], times[index]);
        if (!observation) throw std::runtime_error("the worker failed on " + recording.ids[index]);
        times[index] = observation->time;
        log_ratios[index] = observation->log_ratio;
        const auto before = std::exchange(charged, system::Clock::now());
        recording.subjects[index].cost += (charged - before) / recording.log_ratios.size();
      }
    }
  }
  save(recording, arguments[0]);
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "record FILE PAIRS [busy]", record_pairs);
}
