#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// Inner product: a matrix product, with the source and the weights flattened after their first
// dimension.
namespace upgate::kernels::primitives::ip {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto length = problem.reduction_length();
  const auto batch = problem.destination.dims[0];
  const auto outputs = problem.channels;
  const auto &source = inputs["src"], &weights = inputs["weights"], &gradient = inputs["diff_dst"];
  const auto &source_zeros = inputs["zero_points:src"], &zero = inputs["zero_points:weights"];
  const auto destination = [&, length, &bias = inputs["bias"], scale = inputs["scales:src"][0],
                            &scales = inputs["scales:weights"]](const Dims& index) {
    const auto sum = dot(problem, {source, index[0] * length, 1, source_zeros},
                         {weights, index[1] * length, 1, zero}, length, length / source.dims()[1]);
    return biased(problem, sum, scale * scales[index[1]], bias[index[1]]);
  };
  const auto of_source = [&, length, outputs](const Dims& index) {
    return dot(problem, {gradient, index[0] * outputs, 1, zero},
               {weights, source.offset(index) % length, length, zero}, outputs);
  };
  const auto of_weights = [&, length, outputs, batch](const Dims& index) {
    return dot(problem, {gradient, index[0], outputs, zero},
               {source, weights.offset(index) % length, length, zero}, batch);
  };
  return {{"dst", {destination, static_cast<double>(length)}},
          {"diff_src", {of_source, static_cast<double>(outputs)}},
          {"diff_weights", {of_weights, static_cast<double>(batch)}},
          {"diff_bias", bias_gradient(inputs)}};
}

const Primitive record = weighted_record(expect);

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::describe_weighted(
      p, [&](auto... arguments) { return era::create(p, arguments...); },
      dnnl_inner_product_forward_primitive_desc_create,
      dnnl_inner_product_backward_data_primitive_desc_create,
      dnnl_inner_product_backward_weights_primitive_desc_create);
}

#endif
}  // namespace upgate::kernels::primitives::ip
