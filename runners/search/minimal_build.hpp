#pragma once
#include <string>
#include <vector>

#include "runners/compare/comparison.hpp"

namespace upgate::runners {

// CMake options that leave out the graph API and the primitives that the comparison's cases cannot
// reach. None for a command, which may call anything.
[[nodiscard]] std::vector<std::string> lean_options(const Comparison& comparison);

}  // namespace upgate::runners
