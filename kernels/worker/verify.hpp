#pragma once
#include "kernels/worker/layer.hpp"

namespace upgate::kernels {

// Runs the problem once, and tells what is wrong with what it wrote, and with where it wrote.
core::protocol::Done verify(const cases::Problem& problem, const Say& say);

}  // namespace upgate::kernels
