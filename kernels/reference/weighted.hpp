#pragma once
#include "kernels/reference/primitive.hpp"

// What the primitives with weights and a bias share.
namespace upgate::kernels {

void add_weighted_operands(const cases::Problem& problem, Operands& operands);

// The record of a primitive with weights and a backward pass.
constexpr Primitive weighted_record(decltype(Primitive::expect) expect) {
  return {.add_operands = add_weighted_operands,
          .expect = expect,
          .backward_reads =
              [](auto& problem, auto& name) {
                return name == (problem.data_gradient ? "weights" : "src");
              },
          .chooses_backward_layouts = true};
}

// Evenly spaced elements of an input, less its zero points.
struct Line {
  const Input& input;
  std::int64_t start, step;
  const Input& zeros;
};

// Only the zero points of `one` may vary. They change every `elements_per_zero` elements.
Estimate dot(const cases::Problem& problem, const Line& one, const Line& other, std::int64_t length,
             std::int64_t elements_per_zero = 1);

// The product of the source's and the weights' matrices, with their zero points and scales. Those
// may vary along any axis, and be shared by groups.
Formula matrix_product(const cases::Problem& problem, const Inputs& inputs);
// The same with the bias, as the destination of a matmul.
Expectations expect_matrix_product(const cases::Problem& problem, const Inputs& inputs);

// Scales a sum of products, and adds the bias.
Estimate biased(const cases::Problem& problem, Estimate sum, double scale, double bias);
Expectation bias_gradient(const Inputs& inputs);

}  // namespace upgate::kernels
