#include "kernels/reference/convolution.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// Deconvolution: a convolution whose window slides over the destination.
namespace upgate::kernels::primitives::deconv {
#ifndef UPGATE_BINDING

const Primitive record = weighted_record([](auto& problem, auto& inputs) {
  return expect_convolution(problem, inputs, WindowOver::destination);
});

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::windowed(p, dnnl_deconvolution_forward_primitive_desc_create,
                       dnnl_deconvolution_backward_data_primitive_desc_create,
                       dnnl_deconvolution_backward_weights_primitive_desc_create,
                       Sizes(p.problem.window.dilation));
}

#endif
}  // namespace upgate::kernels::primitives::deconv
