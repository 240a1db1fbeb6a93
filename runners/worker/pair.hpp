#pragma once
#include <random>
#include <vector>

#include "analysis/timing/layers.hpp"
#include "runners/worker/launch.hpp"
#include "runners/worker/turns.hpp"

// Times a case or a pass on both sides, in one pair of launches.
namespace upgate::runners {

// What a worker needs in order to time a case or a whole pass.
struct Script {
  std::vector<core::protocol::Prepare> cases;
  std::optional<core::protocol::Chain> chain;

  [[nodiscard]] int slot() const { return chain ? chain->slot : cases.front().slot; }
};

// Every case takes the same slot, so that a launch holds one at a time.
[[nodiscard]] Script script_of(const cases::Case& timed);
// A pass needs a launch of its own.
[[nodiscard]] Script script_of(const core::Workload& workload);

// A fresh launch of each side. Only one of them runs at a time. Throws DeadlinePassed.
class Pair {
 public:
  Pair(const core::Sides<Worker>& workers, Clock::time_point deadline, std::mt19937& random);

  // Times a case, in turns of balanced, random order. `expected`, the time of one iteration, sizes
  // the blocks if it is known. Empty if a worker failed.
  [[nodiscard]] std::optional<core::Observation> observe(
      const Script& script, const std::optional<core::Sides<util::Nanoseconds>>& expected);

  // The same in the fewest turns, for a large change.
  [[nodiscard]] std::optional<core::Observation> observe_briefly(
      const Script& script, const core::Sides<util::Nanoseconds>& expected);

  // Times a pass and each of its layers. The sides alternate every few layers. `guesses` has a
  // rough time for each case, and `longest` limits the runs as in runs_again(). Empty if a worker
  // failed.
  [[nodiscard]] std::optional<analysis::PassObservation> observe_pass(
      const Script& script, std::span<const util::Nanoseconds> guesses, util::Nanoseconds longest);

  // Each side's peak memory so far, in bytes. Empty if a worker failed.
  [[nodiscard]] std::optional<core::Sides<std::int64_t>> weigh();

  [[nodiscard]] const std::optional<core::Failure>& failure(Which which) const {
    return launches_[which]->failure();
  }

 private:
  using Answers = core::Sides<core::protocol::Done>;

  [[nodiscard]] Which any_side();
  [[nodiscard]] std::optional<Answers> ask_both(const core::protocol::Request& request);
  [[nodiscard]] std::optional<Answers> ask_in_turn(
      const core::Sides<core::protocol::Request>& requests, Which first);
  // Returns how long each side took to create each case.
  [[nodiscard]] std::optional<std::vector<core::Sides<util::Nanoseconds>>> prepare(
      const Script& script);
  [[nodiscard]] std::optional<core::Observation> time_rounds(int slot, const BlockPlan& plan);
  [[nodiscard]] std::optional<analysis::LayerTimes> run_pass(int slot, std::span<const int> turns,
                                                             Which first);

  std::mt19937& random_;
  core::Sides<std::unique_ptr<Launch>> launches_;
  Clock::time_point idle_since_ = Clock::now();
};

}  // namespace upgate::runners
