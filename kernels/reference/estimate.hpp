#pragma once
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>

// Running error analysis (Higham, "Accuracy and Stability of Numerical Algorithms", 3.3): each
// result carries a bound on how far a correct computation in f32, in any order, may be from it.
namespace upgate::kernels {

inline constexpr double f32_step = 0x1p-23;
// The relative error of the library's polynomials for exp, tanh and their like.
inline constexpr double function_accuracy = 4e-5;

struct Estimate {
  double value = 0;
  double error = 0;  // infinite or NaN where any result is correct

  // The estimate after it is stored in a type of this precision.
  [[nodiscard]] Estimate rounded(double precision = f32_step) const {
    return {value, error + precision * (std::abs(value) + (std::isfinite(error) ? error : 0))};
  }
};

inline Estimate between(double one, double other) {
  return {(one + other) / 2, std::abs(one - other) / 2};
}

inline Estimate operator+(Estimate a, Estimate b) {
  return {a.value + b.value,
          a.error + b.error + f32_step * (std::abs(a.value) + std::abs(b.value))};
}

inline Estimate operator-(Estimate a, Estimate b) { return a + Estimate{-b.value, b.error}; }

inline Estimate operator*(Estimate a, Estimate b) {
  const double spread = a.error * (std::abs(b.value) + b.error) + b.error * std::abs(a.value);
  return Estimate{a.value * b.value, spread}.rounded();
}

// Applies the function at both ends of the argument's range. If the function jumps inside that
// range, the values on both sides of the jump are admitted.
template <class Function>
Estimate through(const Function& function, Estimate x, double accuracy = f32_step) {
  const double value = function(x.value);
  // What is undefined stays so, since it may be a NaN. An overflow of f32 may turn into one.
  if (!std::isfinite(x.error) || (std::isfinite(value) && std::abs(value) > FLT_MAX))
    return {value, INFINITY};
  if (x.error == 0) return Estimate{value}.rounded(accuracy);
  const double below = std::abs(function(x.value - x.error) - value);
  const double above = std::abs(function(x.value + x.error) - value);
  double error = std::isnan(below + above) ? INFINITY : std::max(below, above);
  // A wide range may hold a dip, as GELU has, which the steps can only come near.
  constexpr double wide = 0.1, steps = 16, margin = 1.25;
  for (int step = 1; x.error > wide && step < 2 * steps; ++step) {
    const double inside = std::abs(function(x.value + x.error * (step / steps - 1)) - value);
    if (inside > std::max(below, above)) error = std::max(error, margin * inside);
  }
  return Estimate{value, error}.rounded(accuracy);
}

inline Estimate operator/(Estimate a, Estimate b) {
  if (std::abs(b.value) <= b.error) return {0, INFINITY};
  return a * through([](double x) { return 1 / x; }, b);
}

class Sum {
 public:
  // `partial_precision` is that of the type to which partial sums may be rounded; 0 for f32.
  explicit Sum(double partial_precision) : partial_precision_(partial_precision) {}
  Sum() = default;

  void add(double term) {
    total_ += term;
    magnitude_ += std::abs(term);
    ++count_;
  }
  void add(Estimate term) {
    add(term.value);
    error_ += term.error;
  }

  // Rounding errors mostly cancel, so they grow with the root of the count. In very long sums they
  // grow linearly.
  [[nodiscard]] Estimate total(double precision = f32_step) const {
    const auto count = static_cast<double>(count_);
    const double steps = std::max(1 + std::sqrt(count), count / 64);
    return {total_, error_ + magnitude_ * (precision * steps + partial_precision_)};
  }
  [[nodiscard]] Estimate mean() const { return total() / Estimate{static_cast<double>(count_)}; }

 private:
  double partial_precision_ = 0;
  double total_ = 0, magnitude_ = 0, error_ = 0;
  std::int64_t count_ = 0;
};

}  // namespace upgate::kernels
