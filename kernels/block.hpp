#pragma once
#include <cstdint>

#include "kernels/pass.hpp"

namespace upgate::kernels {

// Runs the pass `warmups` times untimed and then `iterations` times under Google Benchmark.
// Returns the real time of one iteration, and whether the block was disturbed.
core::protocol::Done time_block(const Pass& pass, std::int64_t warmups, std::int64_t iterations);

}  // namespace upgate::kernels
