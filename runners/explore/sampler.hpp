#pragma once
#include <memory>

#include "analysis/timing/screen.hpp"
#include "runners/worker/launch.hpp"

// Checks and roughly times one case after another, on both sides in turn.
namespace upgate::runners {

// What one case did, in a launch that other cases share. Nothing in it is confirmed.
struct Sample {
  core::Sides<core::Side> sides;
  core::Sides<std::optional<core::protocol::Created>> created;

  [[nodiscard]] bool ran_on_both() const {
    return sides.baseline.status == Status::ok && sides.candidate.status == Status::ok;
  }
  // `created`, with nothing in place of a side that created nothing.
  [[nodiscard]] core::Sides<core::protocol::Created> made() const;
  // Whether the generated kernels or the layouts differ.
  [[nodiscard]] bool has_other_code() const;
  // Its times mean something only if the case ran on both sides.
  [[nodiscard]] analysis::Glance glance(const std::string& id) const;
};

struct Sampling {
  util::Nanoseconds timing{};  // for further runs on each side; 0: the time means nothing
  // A reference implementation runs only a case up to this many operations. The second
  // limit holds for a candidate whose baseline has an optimised one.
  double reference_work = 6e4, fallback_work = 5e5;
};

// A real layer is worth a second on a reference implementation, if that shows a fallback.
[[nodiscard]] constexpr Sampling layer_sampling(util::Nanoseconds timing = {}) {
  return {.timing = timing, .reference_work = 2e6, .fallback_work = 3e7};
}

// A generated case takes a fraction of a second, so it gets a tenth of the timeout. That shows no
// hang, since the case may be just slow.
[[nodiscard]] Worker impatient(Worker worker);

// A launch is replaced after it has failed, and now and then. Throws DeadlinePassed.
class Sampler {
 public:
  explicit Sampler(const core::Sides<Worker>& workers,
                   Clock::time_point deadline = Clock::time_point::max());

  [[nodiscard]] Sample take(const cases::Case& sampled, const Sampling& sampling = {});
  // The next case gets fresh launches.
  void restart() { launches_ = {}; }

 private:
  core::Sides<Worker> workers_;
  Clock::time_point deadline_;
  core::Sides<std::unique_ptr<Launch>> launches_;
  int taken_ = 0;
};

}  // namespace upgate::runners
