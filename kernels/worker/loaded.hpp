#pragma once
#include <string>

#include "core/protocol/worker.hpp"

namespace upgate::kernels {

// Caps the library at `isa`, unless that is empty, and asks it what it is. Call this first: the cap
// can be set only before the library looks at the CPU.
core::protocol::Loaded start_library(const std::string& isa);

core::protocol::Api survey();

}  // namespace upgate::kernels
