#pragma once
#include "kernels/halves.hpp"

// Every primitive that the worker runs, by the name of its benchdnn driver. The file
// kernels/primitives/NAME.cpp defines `record` and `describe` in the namespace primitives::NAME.
// clang-format off
#define UPGATE_PRIMITIVES(each) \
  each(binary) each(bnorm) each(concat) each(conv) each(deconv) each(eltwise) each(gnorm) \
  each(ip) each(lnorm) each(lrn) each(matmul) each(pool) each(prelu) each(reduction) \
  each(reorder) each(resampling) each(rnn) each(shuffle) each(softmax) each(sum)
// clang-format on

namespace upgate::kernels::primitives {

#ifndef UPGATE_BINDING
#define UPGATE_DECLARE(name)     \
  namespace name {               \
  extern const Primitive record; \
  }
#else
#define UPGATE_DECLARE(name)           \
  namespace name {                     \
  Description describe(const Plan& p); \
  }
#endif
UPGATE_PRIMITIVES(UPGATE_DECLARE)

}  // namespace upgate::kernels::primitives
