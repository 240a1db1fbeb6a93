#pragma once
#include <span>

#include "core/protocol/worker.hpp"

// Reads the list of generated kernels that the library writes for profilers, from 1.2 on.
namespace upgate::kernels {

// Opens the list if it exists by now, and removes its file. Does not allocate.
void adopt_jit_map();
// Writes the name of the kernel that holds this address, if any does. Does not allocate.
bool find_jit_kernel(const void* code, std::span<char> name);
// The names and the size of the kernels that were generated since the last call.
core::protocol::Created take_jit_kernels();

}  // namespace upgate::kernels
