#pragma once
#include <string>
#include <vector>

#include "runners/compare/comparison.hpp"

// Makes the builds of a search quick, by leaving out what it does not run.
namespace upgate::runners {

// CMake options that leave out the graph API and the primitives that the comparison's cases cannot
// reach. There are no options for a command, which may call anything.
[[nodiscard]] std::vector<std::string> minimal_build_options(const Comparison& comparison);

}  // namespace upgate::runners
