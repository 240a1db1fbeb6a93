#include "kernels/reference/weighted.hpp"

namespace upgate::kernels {

void add_weighted_operands(const cases::Problem& problem, Operands& operands) {
  const auto &source = problem.sources[0], &weights = problem.weights, &bias = problem.bias;
  operands.read("src", Role::source, source, data_pattern);
  // Weights in a layout that the caller chose may be another layer's output, as in attention.
  operands.read("weights", weights.tag == "any" ? Role::constant : Role::source, weights,
                weights_pattern(weights.type, "weights", problem.reduction_length()));
  if (bias.present()) operands.read("bias", Role::constant, bias, data_pattern);
}

Estimate dot(const Line& one, const Line& other, std::int64_t length,
             std::int64_t elements_per_zero) {
  const double other_zero = other.zeros[0];
  const bool varies = cases::product(one.zeros.dims()) > 1;
  Sum sum;
  for (std::int64_t i = 0; i < length; ++i) {
    sum.add((one.input[one.start + i * one.step] - one.zeros[varies ? i / elements_per_zero : 0]) *
            (other.input[other.start + i * other.step] - other_zero));
  }
  return sum.total();
}

// Some implementations keep the sum in the destination's type before they add to it.
Estimate biased(const cases::Problem& problem, Estimate sum, double scale, double bias) {
  const auto product = sum * Estimate{scale};
  return product.rounded(precision_of(problem.destination)) + Estimate{bias}.rounded();
}

Expectation bias_gradient(const Inputs& inputs) {
  const auto& gradient = inputs["diff_dst"];
  constexpr int but_channels = ~0b10;
  return {[&gradient](const Dims& index) {
            Dims start(gradient.dims().size(), index[0]);
            Sum sum;
            along(start, gradient.dims(), but_channels, [&](auto& at) { sum.add(gradient(at)); });
            return sum.total();
          },
          static_cast<double>(cases::product(cases::masked(gradient.dims(), but_channels)))};
}

}  // namespace upgate::kernels
