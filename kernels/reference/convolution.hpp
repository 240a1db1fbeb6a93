#pragma once
#include "kernels/reference/primitive.hpp"

// The formulas that convolution and deconvolution share.
namespace upgate::kernels {

enum class WindowOver { source, destination };

Expectations expect_convolution(const cases::Problem& problem, const Inputs& inputs,
                                WindowOver over);

}  // namespace upgate::kernels
