#pragma once
#include <map>
#include <vector>

#include "kernels/worker/layer.hpp"

namespace upgate::kernels {

// What one iteration runs: a single case, or a whole model.
using Pass = std::vector<Layer>;

// Joins prepared cases into a model, so that each layer finds its input where the last one left it.
Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots);

}  // namespace upgate::kernels
