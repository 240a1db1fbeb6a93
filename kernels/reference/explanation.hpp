#pragma once
#include "core/protocol/worker.hpp"

// Lists the inputs and the expected results of a case, for a standalone reproducer.
namespace upgate::kernels {

// The operands of the forward pass, and then those of the backward pass if there is one.
std::vector<core::protocol::Explained> explain(const core::protocol::Explain& request);

}  // namespace upgate::kernels
