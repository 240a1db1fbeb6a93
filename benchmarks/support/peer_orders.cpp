#include "benchmarks/support/peer_orders.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/peer_rules.hpp"

namespace upgate::benchmarks {
namespace protocol = core::protocol;
using namespace std::chrono_literals;
using system::Clock;
namespace {

// A worker that prepares and warms up each case when it is first sampled.
class Process {
 public:
  Process(const Task& task, core::Which which) : task_(task), launch_(task.workers[which]) {}

  // Returns `count` samples. Each is the mean time of an iteration over about `length`.
  std::vector<double> sample(std::size_t index, int count, util::Nanoseconds length) {
    const int slot = static_cast<int>(index);
    if (prepared_.insert(slot).second) {
      ask(launch_, protocol::Prepare{slot, task_.cases[index].problem});
      ask(launch_, protocol::Time{.slot = slot});
    }
    const auto iterations = std::max(std::llround(length / task_.times[index]), 1LL);
    std::vector<double> times;
    const protocol::Time request{.slot = slot, .iterations = iterations, .blocks = count};
    for (const auto& block : ask(launch_, request).blocks) times.push_back(block.nanoseconds);
    return times;
  }

  // The fastest iteration in about `length`. Very short iterations are timed 100 µs at a time.
  double minimum(std::size_t index, util::Nanoseconds length) {
    const auto step = std::max<util::Nanoseconds>(task_.times[index], 100us);
    return std::ranges::min(sample(index, static_cast<int>(std::ceil(length / step)), step));
  }

 private:
  const Task& task_;
  runners::Launch launch_;
  std::set<int> prepared_;
};

using Table = std::vector<Samples>;

void append(std::vector<double>& times, const std::vector<double>& more) {
  times.insert(times.end(), more.begin(), more.end());
}

std::vector<bool> decide(const Table& table, bool (*rule)(const Samples&)) {
  std::vector<bool> slower(table.size());
  std::transform(table.begin(), table.end(), slower.begin(), rule);
  return slower;
}

// One side's share of the time for one case.
util::Nanoseconds share_of(const Task& task) { return task.allowed / (2 * task.cases.size()); }

// The sides take turns. Each turn is a fresh process that samples all cases.
std::vector<bool> onednn_ci(const Task& task, util::Nanoseconds length, Clock::time_point end) {
  Table table(task.cases.size());
  for (int process = 0; process < 50 && (process < 3 || Clock::now() < end); ++process) {
    for (const auto which : core::both) {
      Process worker(task, which);
      for (std::size_t index = 0; index < table.size(); ++index)
        table[index][which].push_back(worker.minimum(index, length));
    }
  }
  return decide(table, onednn_ci_says_slower);
}

Clock::time_point end_of(const Task& task) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(task.allowed);
}

// All of the baseline in one process, then all of the candidate.
Table one_after_the_other(const Task& task, int repetitions) {
  Table table(task.cases.size());
  for (const auto which : core::both) {
    Process worker(task, which);
    for (std::size_t index = 0; index < table.size(); ++index)
      table[index][which] = worker.sample(index, repetitions, share_of(task) / repetitions);
  }
  return table;
}

// Two interleaved rounds, with a fresh process for each case.
std::vector<bool> asv(const Task& task) {
  constexpr int samples = 5;
  Table table(task.cases.size());
  using core::Which;
  for (const auto which : {Which::baseline, Which::candidate, Which::candidate, Which::baseline}) {
    for (std::size_t index = 0; index < table.size(); ++index)
      append(table[index][which],
             Process(task, which).sample(index, samples, share_of(task) / (2 * samples)));
  }
  return decide(table, asv_says_slower);
}

// Round robin: 50 samples, which take half the time, then 10 at a time for the undecided.
std::vector<bool> tachometer(const Task& task) {
  const auto end = end_of(task);
  Process baseline(task, core::Which::baseline);
  Process candidate(task, core::Which::candidate);
  Table table(task.cases.size());
  std::vector<bool> slower(table.size());
  std::vector<std::size_t> open(table.size());
  std::iota(open.begin(), open.end(), 0);
  for (int rounds = 50; !open.empty() && Clock::now() < end; rounds = 10) {
    for (int round = 0; round < rounds; ++round) {
      for (const auto index : open) {
        append(table[index].baseline, baseline.sample(index, 1, share_of(task) / 100));
        append(table[index].candidate, candidate.sample(index, 1, share_of(task) / 100));
      }
    }
    std::erase_if(open, [&](std::size_t index) {
      const auto answer = tachometer_says_slower(table[index]);
      slower[index] = answer.value_or(false);
      return answer.has_value();
    });
  }
  return slower;
}

}  // namespace

std::vector<Peer> peers() {
  return {{"oneDNN's CI",
           [](const Task& task) { return onednn_ci(task, share_of(task) / 50, end_of(task)); }},
          {"compare.py",
           [](const Task& task) {
             return decide(one_after_the_other(task, 10), compare_py_says_slower);
           }},
          {"asv", asv},
          {"tachometer", tachometer},
          {"10 % threshold", [](const Task& task) {
             return decide(one_after_the_other(task, 1), threshold_says_slower);
           }}};
}

std::vector<bool> whole_onednn_ci(const Task& task) {
  return onednn_ci(task, 300ms, Clock::time_point::max());
}

}  // namespace upgate::benchmarks
