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
Estimate dot(const Line& one, const Line& other, std::int64_t length,
             std::int64_t elements_per_zero = 1);

// Scales a sum of products, and adds the bias.
Estimate biased(const cases::Problem& problem, Estimate sum, double scale, double bias);
Expectation bias_gradient(const Inputs& inputs);

}  // namespace upgate::kernels
