#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"

// Softmax and its logarithm, along one axis.
namespace upgate::kernels::primitives::softmax {
#ifndef UPGATE_BINDING

Formula softmax_of(const cases::Problem& problem, const Input& source) {
  const int mask = 1 << problem.axis;
  const auto logarithm_of_sum = once_per_group(mask, [&source, mask](const Dims& index) {
    double largest = -HUGE_VAL;
    along(index, source.dims(), mask, [&](auto& at) { largest = std::max(largest, source(at)); });
    Sum sum;
    along(index, source.dims(), mask,
          [&](auto& at) { sum.add(exponential({source(at) - largest})); });
    return through([](double x) { return std::log(x); }, sum.total()) + Estimate{largest};
  });
  return [&source, logarithm_of_sum, is_log = problem.algorithm == "softmax_log",
          partial = partial_precision(problem)](auto& index) {
    // A masked element is 0, unless its whole row is masked, which has no defined result.
    if (std::isinf(source(index)) && !is_log)
      return Estimate{0, std::isfinite(logarithm_of_sum(index).value) ? 0 : INFINITY};
    const auto logarithm = Estimate{source(index)} - logarithm_of_sum(index);
    // A relaxed kernel keeps the exponentials, or the differences, in the tensor's own type.
    return is_log ? logarithm.rounded(partial) + Estimate{0, partial}
                  : exponential(logarithm).rounded(2 * partial);
  };
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto& gradient = inputs["diff_dst"];
  const auto softmax = softmax_of(problem, inputs["src"]);
  const bool is_log = problem.algorithm == "softmax_log";
  const int mask = 1 << problem.axis;
  // The backward pass reads what the forward pass stored.
  const auto probability = [=, &element = element_of(problem.destination.type)](auto& index) {
    auto stored = softmax(index).rounded(element.precision);
    stored.error += element.smallest;
    return is_log ? exponential(stored) : stored;
  };
  const auto total = once_per_group(mask, [=, &gradient](const Dims& index) {
    Sum sum;
    along(index, gradient.dims(), mask, [&](const Dims& at) {
      sum.add(Estimate{gradient(at)} * (is_log ? Estimate{1} : probability(at)));
    });
    return sum.total();
  });
  const auto of_source = [=, &gradient](const Dims& index) {
    const Estimate own{gradient(index)};
    return is_log ? own - probability(index) * total(index)
                  : probability(index) * (own - total(index));
  };
  const auto destination = [softmax, &scale = inputs["scales:src"]](const Dims& index) {
    return softmax(index) * Estimate{scale[0]};
  };
  const auto cost = group_cost(problem.destination.dims, mask);
  return {{"dst", {destination, cost}}, {"diff_src", {of_source, cost}}};
}

const Primitive record{add_wide_source, expect,
                       [](auto& /*problem*/, auto& name) { return name == "dst"; }};

#elif UPGATE_ERA == 3

// No header lists the algorithm, so this asks the library itself.
bool knows_softmax(dnnl_alg_kind_t algorithm) {
  const auto row = era::layout_of({.tensor = plain({2}, "f32")}, {});
  dnnl_primitive_desc_t description = nullptr;
  const auto status = dnnl_softmax_forward_primitive_desc_create(
      &description, engine(), dnnl_forward_inference, algorithm, row.get(), row.get(), 0, nullptr);
  if (status == dnnl_success) dnnl_primitive_desc_destroy(description);
  return status != dnnl_invalid_arguments;
}

Description describe(const Plan& p) {
  auto algorithm = p.algorithm();
  if (p.problem.algorithm == cases::softmax_inf_as_zero) {
    constexpr auto own = static_cast<dnnl_alg_kind_t>(cases::softmax_inf_as_zero_number);
    static const bool is_known = knows_softmax(own);
    if (is_known) algorithm = own;
  }
  return era::with_data(p, dnnl_softmax_forward_primitive_desc_create,
                        dnnl_softmax_backward_primitive_desc_create, algorithm, p.problem.axis);
}

#endif
}  // namespace upgate::kernels::primitives::softmax
