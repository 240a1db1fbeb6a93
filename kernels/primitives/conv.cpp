#include "kernels/reference/convolution.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// Convolution. The window slides over the source.
namespace upgate::kernels::primitives::conv {
#ifndef UPGATE_BINDING

const Primitive record = weighted_record([](auto& problem, auto& inputs) {
  return expect_convolution(problem, inputs, WindowOver::source);
});

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::windowed(p, dnnl_convolution_forward_primitive_desc_create,
                       dnnl_convolution_backward_data_primitive_desc_create,
                       dnnl_convolution_backward_weights_primitive_desc_create,
                       Sizes(p.problem.window.dilation));
}

#endif
}  // namespace upgate::kernels::primitives::conv
