#pragma once
#include <map>
#include <vector>

#include "kernels/worker/layer.hpp"

// Chains prepared cases into a pass, and times the pass.
namespace upgate::kernels {

// What one iteration runs: a single case, or a whole model.
using Pass = std::vector<Layer>;

// Each layer reads its inputs from the buffers that earlier layers wrote.
Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots);

// Times each block under Google Benchmark, in real time.
std::vector<core::protocol::Block> time_blocks(const Pass& pass,
                                               const core::protocol::Time& request);

}  // namespace upgate::kernels
