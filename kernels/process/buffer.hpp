#pragma once
#include <cstddef>
#include <memory>

#include "core/protocol/worker.hpp"

// Allocates the buffers of timed cases, and accounts for the memory of the process.
namespace upgate::kernels {

using Buffer = std::shared_ptr<std::byte>;

inline std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Buffers may take 40 % of `memory`, or of the process's own limit, since the other side's worker
// needs as much. Call this first.
void limit_buffers(std::size_t memory);

// Zeroed, and aligned as frameworks align tensors. Throws std::bad_alloc past that limit.
Buffer allocate(std::size_t bytes);

// Throws std::bad_alloc if `bytes` alone is over that limit.
void check_room(std::size_t bytes);

// From here on, buffers come from an arena and not from the heap, where their addresses would
// depend on what the library has allocated.
void place_buffers(const core::protocol::Place& placement);

// The most memory that the process has held, without the pages of its program and libraries.
std::int64_t peak_bytes();
// Lowers that peak to what the process holds now.
void restart_peak();

}  // namespace upgate::kernels
