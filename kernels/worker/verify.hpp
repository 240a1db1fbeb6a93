#pragma once
#include "kernels/worker/layer.hpp"

// Checks one case on the library.
namespace upgate::kernels {

// Runs the problem once, and reports wrong values and writes in wrong places.
core::protocol::Done verify(const cases::Problem& problem, const Say& say);

}  // namespace upgate::kernels
