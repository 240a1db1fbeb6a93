#include "kernels/reference/convolution.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// Deconvolution: a convolution whose window slides over the destination.
namespace upgate::kernels::primitives::deconv {
#ifndef UPGATE_BINDING
namespace {

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  return expect_convolution(problem, inputs, WindowOver::destination);
}

}  // namespace

const Primitive record{.add_operands = add_weighted_operands,
                       .expect = expect,
                       .backward_reads = weighted_backward_reads,
                       .chooses_backward_layouts = true};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::describe_convolution(p, dnnl_deconvolution_forward_primitive_desc_create,
                                   dnnl_deconvolution_backward_data_primitive_desc_create,
                                   dnnl_deconvolution_backward_weights_primitive_desc_create);
}

#endif
}  // namespace upgate::kernels::primitives::deconv
