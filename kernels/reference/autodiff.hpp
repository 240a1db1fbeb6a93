#pragma once
#include <deque>
#include <functional>
#include <vector>

#include "kernels/reference/inputs.hpp"

// Reverse-mode differentiation over vectors: a computation is written once, forwards, and gives its
// gradients too.
namespace upgate::kernels {

class Tape {
 public:
  struct Vector {
    std::vector<double> values, gradients;
  };
  // Part of an input. backward() adds to `gradients` at the same offsets.
  struct Slice {
    const Input* input;
    std::vector<double>* gradients;
    std::int64_t start;
  };

  Vector& load(Slice slice, std::int64_t size, double scale = 1, double shift = 0);
  // x times a matrix whose rows have `columns` elements and lie `stride` apart.
  Vector& times(Vector& x, Slice matrix, std::int64_t columns, std::int64_t stride);
  // a + factor * b
  Vector& add(Vector& a, Vector& b, double factor = 1);
  Vector& multiply(Vector& a, Vector& b);
  // `function` gives the value and the slope.
  Vector& apply(Vector& x, const std::function<std::pair<double, double>(double)>& function);

  // Carries the gradients that were set on results back to the slices.
  void backward();

 private:
  Vector& fresh(std::size_t size);

  std::deque<Vector> vectors_;
  std::vector<std::function<void()>> steps_;
};

}  // namespace upgate::kernels
