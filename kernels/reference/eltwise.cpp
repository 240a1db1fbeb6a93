#include <numbers>

#include "kernels/reference/family.hpp"

namespace upgate::kernels {
namespace {

constexpr std::string_view from_destination = "_use_dst_for_bwd";

using Curve = double (*)(double x, double alpha, double beta);

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double soft_plus(double x) { return std::max(x, 0.) + std::log1p(std::exp(-std::abs(x))); }
double clip(double x, double low, double high) { return std::min(std::max(x, low), high); }

double gelu_tanh(double x, double /*alpha*/, double /*beta*/) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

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

void add_eltwise_operands(const cases::Problem& problem, Operands& operands) {
  const auto& name = problem.algorithm;
  const auto& source = problem.sources[0];
  const bool positive =
      name == "eltwise_log" || name.starts_with("eltwise_sqrt") || name == "eltwise_pow";
  operands.read("src", Role::source, source,
                (positive ? positive_pattern : wide_pattern)(source.type, "src"));
}

Expectations expect_eltwise(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &gradient = inputs["diff_dst"];
  const auto function = eltwise_function(problem.algorithm, problem.alpha, problem.beta);
  const auto curve = curve_named(problem.algorithm);
  const double accuracy =
      4 * std::max(function_accuracy, problem.algorithm.ends_with(from_destination)
                                          ? precision_of(problem.destination)
                                          : 0);
  // At a kink, any slope between those on its two sides is right.
  const auto of_source = [&, curve, accuracy](const Dims& index) {
    constexpr double step = 1e-6;
    const auto at = [&](double shift) {
      return curve(source(index) + shift, problem.alpha, problem.beta);
    };
    auto slope = between((at(0) - at(-step)) / step, (at(step) - at(0)) / step).rounded(accuracy);
    slope.error += accuracy;
    return slope * Estimate{gradient(index)};
  };
  return {{"dst", {[&, function](const Dims& index) { return function({source(index)}); }}},
          {"diff_src", {of_source}}};
}

bool eltwise_backward_reads(const cases::Problem& problem, const std::string& name) {
  return name == (problem.algorithm.ends_with(from_destination) ? "dst" : "src");
}

}  // namespace

std::function<Estimate(Estimate)> eltwise_function(const std::string& name, double alpha,
                                                   double beta) {
  const bool exact = name.starts_with("eltwise_relu") || name.starts_with("eltwise_clip") ||
                     name == "eltwise_abs" || name == "eltwise_round";
  return [=, curve = curve_named(name)](Estimate x) {
    auto result = through([&](double value) { return curve(value, alpha, beta); }, x,
                          exact ? f32_step : function_accuracy);
    // Near a zero of the curve, its error is that of the terms that cancel.
    if (!exact)
      result.error += function_accuracy / 4 + 8 * f32_step * (std::abs(x.value) + std::abs(beta));
    return result;
  };
}

const Family families::eltwise{add_eltwise_operands, expect_eltwise, eltwise_backward_reads};

}  // namespace upgate::kernels
