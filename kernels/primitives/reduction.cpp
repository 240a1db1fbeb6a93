#include "kernels/registry.hpp"

// Reduces the axes on which the destination has size 1.
namespace upgate::kernels::primitives::reduction {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto& source = problem.sources[0];
  auto pattern = wide_pattern(source.type, "src");
  if (problem.algorithm == "reduction_mul") {
    // Most factors are 1 or -1, so that a product stays in range.
    const float unit = element_of(source.type).is_integer() ? 1 : 0.5F;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      pattern[i] = i % 61 == 3 ? 2 : i % 61 == 34 ? unit : pattern[i] < 0 ? -1 : 1;
  }
  operands.read("src", Role::source, source, pattern);
}

Estimate reduced(const cases::Problem& problem, const Input& source, const Dims& index) {
  const auto& name = problem.algorithm;
  const bool is_norm = name.starts_with("reduction_norm");
  const bool is_product = name == "reduction_mul";
  Sum sum;
  Estimate product{1};
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  along(index, source.dims(), broadcast_axes(problem.destination.dims), [&](const Dims& at) {
    const double value = source(at);
    sum.add(is_norm ? std::pow(std::abs(value), problem.alpha) : value);
    if (is_product) product = product * Estimate{value};
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
  if (name == "reduction_min") return {lowest};
  if (name == "reduction_max") return {highest};
  if (name == "reduction_mean") return sum.mean();
  // Beyond 2^24 or its inverse, a partial product may overflow.
  if (is_product)
    return {product.value,
            std::abs(std::log2(std::abs(product.value))) > 24 ? INFINITY : product.error};
  if (!is_norm) return sum.total();
  const double root = name.starts_with("reduction_norm_lp_power_p") ? 1 : 1. / problem.alpha;
  const auto finish = [&](double total) {
    const double epsilon = problem.epsilon;
    return std::pow(name.ends_with("max") ? std::max(total, epsilon) : total + epsilon, root);
  };
  return through(finish, sum.total(), function_accuracy);
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto& source = inputs["src"];
  const auto length = cases::product(source.dims()) / cases::product(problem.destination.dims);
  return {{"dst",
           {[&](const Dims& index) { return reduced(problem, source, index); },
            8 * static_cast<double>(length)}}};
}

const Primitive record{add_operands, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::create(p, dnnl_reduction_primitive_desc_create, p.algorithm(), p["src"], p["dst"],
                     p.problem.alpha, p.problem.epsilon);
}

#endif
}  // namespace upgate::kernels::primitives::reduction
