#pragma once
#include "kernels/halves.hpp"

// Every primitive that the worker runs, by the name of its benchdnn driver. The file
// kernels/primitives/NAME.cpp defines `record` and `describe` in the namespace primitives::NAME.
// clang-format off
#define UPGATE_PRIMITIVES(each) \
  each(binary) each(bnorm) each(concat) each(conv) each(deconv) each(eltwise) each(gnorm) \
  each(ip) each(lnorm) each(lrn) each(matmul) each(pool) each(prelu) each(reduction) \
  each(reorder) each(resampling) each(rnn) each(shuffle) each(softmax) each(sum)
// These have no primitive descriptor. Their files define `open` in place of `describe`.
#define UPGATE_DIRECT_CALLS(each) each(brgemm) each(gemm) each(sdpa)
// clang-format on

namespace upgate::kernels::primitives {

#ifndef UPGATE_BINDING
#define UPGATE_DECLARE(name)     \
  namespace name {               \
  extern const Primitive record; \
  }
UPGATE_DIRECT_CALLS(UPGATE_DECLARE)
#else
#define UPGATE_DECLARE_OPENER(name)    \
  namespace name {                     \
  era::DirectCall open(const Plan& p); \
  }
UPGATE_DIRECT_CALLS(UPGATE_DECLARE_OPENER)
#define UPGATE_DECLARE(name)           \
  namespace name {                     \
  Description describe(const Plan& p); \
  }
#endif
UPGATE_PRIMITIVES(UPGATE_DECLARE)

}  // namespace upgate::kernels::primitives
