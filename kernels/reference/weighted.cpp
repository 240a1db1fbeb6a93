#include "kernels/reference/weighted.hpp"

namespace upgate::kernels {
namespace {

// The group of a grouped matmul that has this row.
std::int64_t group_of(const cases::Problem& problem, std::int64_t row) {
  std::int64_t group = 0;
  while (row >= problem.group_rows[group]) row -= problem.group_rows[group++];
  return group;
}

// A kernel that widens its weights may scale them in 16 bits. Only powers of two stay exact there.
double widening_error(const cases::Problem& problem, double scale) {
  const auto& source = problem.sources[0].type;
  const bool widens = problem.weights.type != source && !element_of(source).is_integer();
  int exponent = 0;
  return widens && std::frexp(scale, &exponent) != 0.5 ? element_of("bf16").precision : 0;
}

}  // namespace

void add_weighted_operands(const cases::Problem& problem, Operands& operands) {
  const auto &source = problem.sources[0], &weights = problem.weights, &bias = problem.bias;
  operands.read("src", Role::source, source, data_pattern);
  // Weights in a layout that the caller chose may be another layer's output, as in attention.
  operands.read("weights", weights.tag == "any" ? Role::constant : Role::source, weights,
                weights_pattern(weights.type, "weights", problem.reduction_length()));
  if (bias.present()) operands.read("bias", Role::constant, bias, data_pattern);
}

Estimate dot(const cases::Problem& problem, const Line& one, const Line& other, std::int64_t length,
             std::int64_t elements_per_zero) {
  const double other_zero = other.zeros[0];
  const bool varies = cases::product(one.zeros.dims()) > 1;
  Sum sum(partial_precision(problem));
  for (std::int64_t i = 0; i < length; ++i) {
    sum.add((one.input[one.start + i * one.step] - one.zeros[varies ? i / elements_per_zero : 0]) *
            (other.input[other.start + i * other.step] - other_zero));
  }
  return sum.total();
}

Formula matrix_product(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &weights = inputs["weights"];
  const auto &source_zeros = inputs["zero_points:src"], &source_scales = inputs["scales:src"];
  const auto &zeros = inputs["zero_points:weights"], &scales = inputs["scales:weights"];
  const auto along_source = source.dims().size() - 1;
  const auto along_weights = weights.dims().size() - 2;
  const auto length = source.dims().back();
  // No scale or zero point changes within a run.
  auto run = length;
  for (const auto* each : {&source_zeros, &source_scales})
    run = std::gcd(run, each->run_length(along_source));
  for (const auto* each : {&zeros, &scales}) run = std::gcd(run, each->run_length(along_weights));
  return [&, along_source, along_weights, length, run, precision = partial_precision(problem),
          widening = widening_error(problem, scales[0])](Dims row) {
    auto column = problem.group_rows.empty() ? row : Dims{group_of(problem, row[0]), 0, row[1]};
    const auto step = weights.stride(along_weights);
    Sum sum(precision + widening);
    for (std::int64_t start = 0; start < length; start += run) {
      row[along_source] = column[along_weights] = start;
      const double source_zero = source_zeros(row);
      const double zero = zeros(column);
      const double scale = source_scales(row) * scales(column);
      const auto first_value = source.offset(row);
      const auto first_weight = weights.offset(column);
      for (std::int64_t i = 0; i < run; ++i)
        sum.add((source[first_value + i] - source_zero) *
                (weights[first_weight + i * step] - zero) * scale);
    }
    return sum.total();
  };
}

Expectations expect_matrix_product(const cases::Problem& problem, const Inputs& inputs) {
  const auto destination = [&problem, product = matrix_product(problem, inputs),
                            &bias = inputs["bias"]](const Dims& index) {
    const bool is_grouped = !problem.group_rows.empty();
    return biased(problem, product(index), 1,
                  bias(is_grouped ? Dims{group_of(problem, index[0]), index[1]} : index));
  };
  return {{"dst", {destination, static_cast<double>(problem.reduction_length())}}};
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
