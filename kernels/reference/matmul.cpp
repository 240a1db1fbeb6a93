#include "kernels/reference/family.hpp"

namespace upgate::kernels {
namespace {

// Evenly spaced elements of an input, less its zero points.
struct Line {
  const Input& input;
  std::int64_t start, step;
  const Input& zeros;
};

Estimate dot(const Line& one, const Line& other, std::int64_t length,
             std::int64_t elements_per_zero = 1) {
  const double other_zero = other.zeros[0];
  const bool varies = cases::product(one.zeros.dims()) > 1;
  Sum sum;
  for (std::int64_t i = 0; i < length; ++i) {
    sum.add((one.input[one.start + i * one.step] - one.zeros[varies ? i / elements_per_zero : 0]) *
            (other.input[other.start + i * other.step] - other_zero));
  }
  return sum.total();
}

Expectations expect_matmul(const cases::Problem& problem, const Inputs& inputs) {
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

// A matrix product, with the source and the weights flattened behind their first dimension.
Expectations expect_inner_product(const cases::Problem& problem, const Inputs& inputs) {
  const auto length = problem.reduction_length();
  const auto batch = problem.destination.dims[0];
  const auto outputs = problem.channels;
  const auto &source = inputs["src"], &weights = inputs["weights"], &gradient = inputs["diff_dst"];
  const auto &source_zeros = inputs["zero_points:src"], &zero = inputs["zero_points:weights"];
  const auto destination = [&, length, &bias = inputs["bias"], scale = inputs["scales:src"][0],
                            &scales = inputs["scales:weights"]](const Dims& index) {
    const auto sum = dot({source, index[0] * length, 1, source_zeros},
                         {weights, index[1] * length, 1, zero}, length, length / source.dims()[1]);
    return biased(problem, sum, scale * scales[index[1]], bias[index[1]]);
  };
  const auto of_source = [&, length, outputs](const Dims& index) {
    return dot({gradient, index[0] * outputs, 1, zero},
               {weights, source.offset(index) % length, length, zero}, outputs);
  };
  const auto of_weights = [&, length, outputs, batch](const Dims& index) {
    return dot({gradient, index[0], outputs, zero},
               {source, weights.offset(index) % length, length, zero}, batch);
  };
  return {{"dst", {destination, static_cast<double>(length)}},
          {"diff_src", {of_source, static_cast<double>(outputs)}},
          {"diff_weights", {of_weights, static_cast<double>(batch)}},
          {"diff_bias", bias_gradient(inputs)}};
}

}  // namespace

const Family families::matmul{add_weighted_operands, expect_matmul};
const Family families::inner_product{add_weighted_operands, expect_inner_product,
                                     weighted_backward_reads};

}  // namespace upgate::kernels
