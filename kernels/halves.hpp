#pragma once
#include "kernels/reference/primitive.hpp"

// A worker is linked from two halves (see runners/worker/build.cpp):
//   - The common half never sees oneDNN, and is compiled once: reference/ and process/.
//   - The binding is compiled against each install, with UPGATE_BINDING defined: api/ and worker/.
// The other files, such as those in primitives/, include this header and are compiled into both.
// Their formulas stand under `#ifndef UPGATE_BINDING`, and their calls of oneDNN 3.x under
// `#elif UPGATE_ERA == 3`. The calls of the older eras are all in api/.
#ifdef UPGATE_BINDING
#include "kernels/api/shared.hpp"
#endif
