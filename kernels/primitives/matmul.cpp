#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// A product of matrices, or of batches of matrices.
namespace upgate::kernels::primitives::matmul {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto length = problem.reduction_length();
  const auto last = problem.destination.dims.size() - 1;
  const auto destination = [=, &problem, &source = inputs["src"], &weights = inputs["weights"],
                            &source_zeros = inputs["zero_points:src"],
                            &weights_zero = inputs["zero_points:weights"], &bias = inputs["bias"],
                            scale = inputs["scales:src"][0],
                            &scales = inputs["scales:weights"]](const Dims& index) {
    const auto row = source.offset(index) - index[last] * source.stride(last);
    const auto column = weights.offset(index) - index[last - 1] * weights.stride(last - 1);
    const auto sum = dot({source, row, 1, source_zeros},
                         {weights, column, weights.stride(last - 1), weights_zero}, length);
    return biased(problem, sum, scale * scales[index[last]], bias(index));
  };
  return {{"dst", {destination, static_cast<double>(length)}}};
}

const Primitive record{add_weighted_operands, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::create(p, dnnl_matmul_primitive_desc_create, p["src"], p["weights"], p["bias"],
                     p["dst"]);
}

#endif
}  // namespace upgate::kernels::primitives::matmul
