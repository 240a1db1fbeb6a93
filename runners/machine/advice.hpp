#pragma once
#include <optional>
#include <vector>

#include "core/report/calibration.hpp"
#include "system/conditions.hpp"

// Advice on making a machine quiet enough for timing.
namespace upgate::runners {

// Shares of the time of the CPUs that workers run on.
struct Load {
  std::optional<double> busy;    // used by other processes, just before timing
  std::optional<double> stolen;  // taken by a virtual machine's host, during timing
};

// Describes each condition, and says what to change for workers with this many threads.
[[nodiscard]] std::vector<core::Condition> advise(const system::Conditions& conditions,
                                                  const Load& load, int threads, int cores);

}  // namespace upgate::runners
