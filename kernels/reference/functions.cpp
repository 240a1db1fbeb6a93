#include "kernels/reference/functions.hpp"

#include <map>
#include <numbers>

namespace upgate::kernels {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double soft_plus(double x) { return std::max(x, 0.) + std::log1p(std::exp(-std::abs(x))); }
double clip(double x, double low, double high) { return std::min(std::max(x, low), high); }

double gelu_tanh(double x, double /*alpha*/, double /*beta*/) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

// 1 or 0. Either is correct where the errors of a and b could change the answer.
template <class Compare>
Estimate compared(Estimate a, Estimate b) {
  if (a.error + b.error > 0 && std::abs(a.value - b.value) <= a.error + b.error)
    return between(0, 1);
  return {Compare{}(a.value, b.value) ? 1. : 0.};
}

}  // namespace

Curve curve_named(std::string name) {
  static const std::map<std::string, Curve> curves{
      {"abs", [](double x, double, double) { return std::abs(x); }},
      {"clip", clip},
      {"clip_v2", clip},
      {"elu", [](double x, double a, double) { return x > 0 ? x : a * std::expm1(x); }},
      {"exp", [](double x, double, double) { return std::exp(x); }},
      {"gelu_erf",
       [](double x, double, double) { return x / 2 * std::erfc(-x / std::numbers::sqrt2); }},
      {"gelu_tanh", gelu_tanh},
      {"hardsigmoid", [](double x, double a, double b) { return clip(a * x + b, 0, 1); }},
      {"hardswish", [](double x, double a, double b) { return x * clip(a * x + b, 0, 1); }},
      {"linear", [](double x, double a, double b) { return a * x + b; }},
      {"log", [](double x, double, double) { return std::log(x); }},
      {"logistic", [](double x, double, double) { return logistic(x); }},
      {"mish", [](double x, double, double) { return x * std::tanh(soft_plus(x)); }},
      {"pow", [](double x, double a, double b) { return a * std::pow(x, b); }},
      {"relu", [](double x, double a, double) { return x > 0 ? x : a * x; }},
      {"round", [](double x, double, double) { return std::nearbyint(x); }},
      {"soft_relu", [](double x, double a, double) { return soft_plus(a * x) / a; }},
      {"sqrt", [](double x, double, double) { return std::sqrt(x); }},
      {"square", [](double x, double, double) { return x * x; }},
      {"swish", [](double x, double a, double) { return x * logistic(a * x); }},
      {"tanh", [](double x, double, double) { return std::tanh(x); }}};
  if (name.ends_with(from_destination)) name.resize(name.size() - from_destination.size());
  return curves.at(name.substr(name.find('_') + 1));
}

std::function<Estimate(Estimate)> eltwise_function(const std::string& name, double alpha,
                                                   double beta) {
  const bool exact = name.starts_with("eltwise_relu") || name.starts_with("eltwise_clip") ||
                     name == "eltwise_abs" || name == "eltwise_round";
  return [=, curve = curve_named(name)](Estimate x) {
    auto result = through([&](double value) { return curve(value, alpha, beta); }, x,
                          exact ? f32_step : function_accuracy);
    // Near a zero of the curve, the error comes from the larger terms that cancel.
    if (!exact)
      result.error += function_accuracy / 4 + 8 * f32_step * (std::abs(x.value) + std::abs(beta));
    return result;
  };
}

Estimate exponential(Estimate x) {
  if (x.value == -HUGE_VAL) return {};
  return through([](double value) { return std::exp(value); }, x, function_accuracy);
}

Estimate rectified(Estimate x, Estimate slope) {
  return through([&](double value) { return value > 0 ? value : value * slope.value; }, x);
}

std::function<Estimate(Estimate, Estimate)> binary_function(const std::string& name) {
  static const std::map<std::string, Estimate (*)(Estimate, Estimate)> functions{
      {"prelu", rectified},
      {"binary_add", [](auto a, auto b) { return a + b; }},
      {"binary_sub", [](auto a, auto b) { return a - b; }},
      {"binary_mul", [](auto a, auto b) { return a * b; }},
      {"binary_div", [](auto a, auto b) { return a / b; }},
      {"binary_min",
       [](auto a, auto b) { return Estimate{std::min(a.value, b.value), a.error + b.error}; }},
      {"binary_max",
       [](auto a, auto b) { return Estimate{std::max(a.value, b.value), a.error + b.error}; }},
      {"binary_eq", compared<std::equal_to<>>},
      {"binary_ne", compared<std::not_equal_to<>>},
      {"binary_ge", compared<std::greater_equal<>>},
      {"binary_gt", compared<std::greater<>>},
      {"binary_le", compared<std::less_equal<>>},
      {"binary_lt", compared<std::less<>>}};
  return functions.at(name);
}

}  // namespace upgate::kernels
