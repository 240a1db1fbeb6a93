#pragma once
#include <algorithm>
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

  Vector& load(Slice slice, std::int64_t size, double scale = 1, double shift = 0) {
    auto& y = fresh(size);
    for (std::int64_t i = 0; i < size; ++i)
      y.values[i] = ((*slice.input)[slice.start + i] - shift) / scale;
    steps_.emplace_back([=, &y] {
      for (std::int64_t i = 0; i < size; ++i) (*slice.gradients)[slice.start + i] += y.gradients[i];
    });
    return y;
  }

  // x times a matrix whose rows have `columns` elements and lie `stride` apart.
  Vector& times(Vector& x, Slice matrix, std::int64_t columns, std::int64_t stride) {
    auto& y = fresh(columns);
    const auto each = [=, &x](const auto& visit) {
      for (std::int64_t row = 0; row < std::ssize(x.values); ++row) {
        for (std::int64_t i = 0; i < columns; ++i) visit(row, i, matrix.start + row * stride + i);
      }
    };
    each([&](auto row, auto i, auto at) { y.values[i] += x.values[row] * (*matrix.input)[at]; });
    steps_.emplace_back([=, &x, &y] {
      each([&](auto row, auto i, auto at) {
        x.gradients[row] += y.gradients[i] * (*matrix.input)[at];
        (*matrix.gradients)[at] += y.gradients[i] * x.values[row];
      });
    });
    return y;
  }

  // a + factor * b
  Vector& add(Vector& a, Vector& b, double factor = 1) {
    auto& y = fresh(a.values.size());
    for (std::size_t i = 0; i < y.values.size(); ++i)
      y.values[i] = a.values[i] + factor * b.values[i];
    steps_.emplace_back([factor, &a, &b, &y] {
      for (std::size_t i = 0; i < y.values.size(); ++i) {
        a.gradients[i] += y.gradients[i];
        b.gradients[i] += factor * y.gradients[i];
      }
    });
    return y;
  }

  Vector& multiply(Vector& a, Vector& b) {
    auto& y = fresh(a.values.size());
    for (std::size_t i = 0; i < y.values.size(); ++i) y.values[i] = a.values[i] * b.values[i];
    steps_.emplace_back([&a, &b, &y] {
      for (std::size_t i = 0; i < y.values.size(); ++i) {
        a.gradients[i] += y.gradients[i] * b.values[i];
        b.gradients[i] += y.gradients[i] * a.values[i];
      }
    });
    return y;
  }

  // Repeats a vector's only value.
  Vector& spread(Vector& x, std::size_t size) {
    auto& y = fresh(size);
    std::ranges::fill(y.values, x.values[0]);
    steps_.emplace_back(
        [&x, &y] { x.gradients[0] += std::reduce(y.gradients.begin(), y.gradients.end()); });
    return y;
  }

  // `function` gives the value and the slope.
  Vector& apply(Vector& x, const std::function<std::pair<double, double>(double)>& function) {
    auto& y = fresh(x.values.size());
    for (std::size_t i = 0; i < y.values.size(); ++i) y.values[i] = function(x.values[i]).first;
    steps_.emplace_back([function, &x, &y] {
      for (std::size_t i = 0; i < y.values.size(); ++i)
        x.gradients[i] += y.gradients[i] * function(x.values[i]).second;
    });
    return y;
  }

  // Carries the gradients that were set on results back to the slices.
  void backward() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

 private:
  Vector& fresh(std::size_t size) {
    return vectors_.emplace_back(Vector{std::vector<double>(size), std::vector<double>(size)});
  }

  std::deque<Vector> vectors_;
  std::vector<std::function<void()>> steps_;
};

}  // namespace upgate::kernels
