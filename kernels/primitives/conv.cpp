#include "kernels/reference/convolution.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// Convolution. The window slides over the source.
namespace upgate::kernels::primitives::conv {
#ifndef UPGATE_BINDING
namespace {

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  return expect_convolution(problem, inputs, WindowOver::source);
}

}  // namespace

const Primitive record{.add_operands = add_weighted_operands,
                       .expect = expect,
                       .backward_reads = weighted_backward_reads,
                       .chooses_backward_layouts = true};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::describe_convolution(p, dnnl_convolution_forward_primitive_desc_create,
                                   dnnl_convolution_backward_data_primitive_desc_create,
                                   dnnl_convolution_backward_weights_primitive_desc_create);
}

#endif
}  // namespace upgate::kernels::primitives::conv
