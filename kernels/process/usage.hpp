#pragma once
#include <cstdint>

// Measures the memory and the scheduling of the worker's process.
namespace upgate::kernels {

// The most memory that the process has held, without the pages of its program and libraries.
std::int64_t peak_bytes();
// Lowers that peak to what the process holds now.
void restart_peak();

// How often the scheduler has taken a CPU from a thread of the process.
std::int64_t preemptions();

}  // namespace upgate::kernels
