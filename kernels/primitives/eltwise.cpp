#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"

// A function of one tensor, element by element. The functions are in reference/functions.cpp.
namespace upgate::kernels::primitives::eltwise {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto& name = problem.algorithm;
  const bool positive =
      name == "eltwise_log" || name.starts_with("eltwise_sqrt") || name == "eltwise_pow";
  operands.read("src", Role::source, problem.sources[0],
                positive ? positive_pattern : wide_pattern);
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &gradient = inputs["diff_dst"];
  const auto function = eltwise_function(problem.algorithm, problem.alpha, problem.beta);
  const auto curve = curve_named(problem.algorithm);
  const double accuracy =
      4 * std::max(function_accuracy, problem.algorithm.ends_with(from_destination)
                                          ? precision_of(problem.destination)
                                          : 0);
  // At a kink, any slope between the left and the right derivative is correct.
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

bool backward_reads(const cases::Problem& problem, const std::string& name) {
  return name == (problem.algorithm.ends_with(from_destination) ? "dst" : "src");
}

const Primitive record{add_operands, expect, backward_reads};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::with_data(p, dnnl_eltwise_forward_primitive_desc_create,
                        dnnl_eltwise_backward_primitive_desc_create, p.algorithm(), p.problem.alpha,
                        p.problem.beta);
}

#endif
}  // namespace upgate::kernels::primitives::eltwise
