#pragma once
#include <cstdint>

// What the worker's process takes of the machine.
namespace upgate::kernels {

// The most memory that it has held, without the pages of its program and libraries.
std::int64_t peak_bytes();
// Lowers that peak to what the process holds now.
void restart_peak();

// How often the scheduler has taken a CPU from one of its threads.
std::int64_t preemptions();

}  // namespace upgate::kernels
