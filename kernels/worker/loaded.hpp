#pragma once
#include <string>

#include "core/protocol/worker.hpp"

// Describes the loaded library: its version, ISA, threads and API.
namespace upgate::kernels {

// Caps the library at `isa`, unless that is empty, and describes the library. Call this first: the
// cap can be set only before the library looks at the CPU.
core::protocol::Loaded start_library(const std::string& isa);

core::protocol::Api survey();

}  // namespace upgate::kernels
