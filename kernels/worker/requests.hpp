#pragma once
#include <map>
#include <string>
#include <vector>

#include "core/protocol/worker.hpp"
#include "kernels/worker/layer.hpp"

// The work behind each request that main.cpp takes.
namespace upgate::kernels {

// Caps the library at `isa`, unless that is empty, and describes the library. Call this first: the
// cap can be set only before the library looks at the CPU.
core::protocol::Loaded start_library(const std::string& isa);

core::protocol::Api survey();

// What one iteration runs: a single case, or a whole model.
using Pass = std::vector<Layer>;

// Each layer reads its inputs from the buffers that earlier layers wrote.
Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots);

// Times each block under Google Benchmark, in real time.
std::vector<core::protocol::Block> time_blocks(const Pass& pass,
                                               const core::protocol::Time& request);

// Times each layer by the steady clock. A harness between two layers would change their caches.
std::vector<core::protocol::Block> time_layers(const Pass& pass,
                                               const core::protocol::TimeLayers& request);

// The instructions of one run, after another that does what only a first run does. Throws
// Unsupported unless the emulator has runners/emulation/counter_plugin.cc.
std::int64_t count_instructions(const Pass& pass, const Say& say);

// Compares what the layer has written with the reference. `budget` is that of check_values().
core::protocol::Outcome inspect(const cases::Problem& problem, const Layer& layer, double budget);

// Creates primitives that differ from the problem's in one parameter. A cache that overlooks the
// parameter then hands out the wrong one.
void crowd_cache(const cases::Problem& problem, const Say& say);
// The problem's callers create and run its primitive at once, each on its own stream and data.
// Reports the first wrong result in `outcome`.
void check_callers(const cases::Problem& problem, const Say& say, core::protocol::Outcome& outcome);

// These run the problem, and report wrong values and writes in wrong places.
core::protocol::Done verify(const core::protocol::Check& request, const Say& say);
core::protocol::Done verify(const core::protocol::Screen& request, const Say& say);

}  // namespace upgate::kernels
