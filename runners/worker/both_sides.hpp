#pragma once
#include <array>
#include <future>

#include "runners/worker/launch.hpp"

namespace upgate::runners {

// Calls `work` with each side, both at once. Until both end, this thread calls `tick` now and then.
template <class Work, class Tick>
void on_both_sides(const Work& work, const Tick& tick) {
  std::array running{std::async(std::launch::async, work, Which::baseline),
                     std::async(std::launch::async, work, Which::candidate)};
  for (auto& side : running) {
    while (side.wait_for(200ms) != std::future_status::ready) tick();
    side.get();
  }
}

}  // namespace upgate::runners
