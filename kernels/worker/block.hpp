#pragma once
#include <vector>

#include "kernels/worker/pass.hpp"

// Times blocks of iterations.
namespace upgate::kernels {

// Times each block under Google Benchmark, in real time.
std::vector<core::protocol::Block> time_blocks(const Pass& pass,
                                               const core::protocol::Time& request);

}  // namespace upgate::kernels
