#pragma once
#include <optional>
#include <vector>

#include "core/report/calibration.hpp"
#include "system/conditions.hpp"

namespace upgate::runners {

// Shares of the time of the CPUs that workers run on.
struct Load {
  std::optional<double> busy;    // with other processes, just before timing
  std::optional<double> stolen;  // by the host of a virtual machine, during it
};

// Each condition in words, with what to change for workers of this many threads.
[[nodiscard]] std::vector<core::Condition> advise(const system::Conditions& conditions,
                                                  const Load& load, int threads, int cores);

}  // namespace upgate::runners
