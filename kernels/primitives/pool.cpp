#include "kernels/reference/window.hpp"
#include "kernels/registry.hpp"

// Pooling: the maximum or the average of a sliding window.
namespace upgate::kernels::primitives::pool {
#ifndef UPGATE_BINDING

// The elements under the window at one position.
struct Pool {
  Sum sum;
  double largest = -HUGE_VAL;
  int ties = 0;
  double divisor = 0;
};

Pool pool_at(const cases::Problem& problem, const Input& source, const Dims& index) {
  Pool pool;
  for_each_tap(problem.window, index, true, source.dims(), [&](const Dims& at, auto /*tap*/) {
    const double value = source(at);
    pool.sum.add(value);
    pool.ties = value > pool.largest ? 1 : pool.ties + (value == pool.largest ? 1 : 0);
    pool.largest = std::max(pool.largest, value);
    ++pool.divisor;
  });
  if (problem.algorithm == "pooling_avg_include_padding")
    pool.divisor = static_cast<double>(cases::product(problem.window.kernel));
  return pool;
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &gradient = inputs["diff_dst"];
  const bool takes_largest = problem.algorithm == "pooling_max";
  const auto destination = [&, takes_largest](const Dims& index) {
    const auto pool = pool_at(problem, source, index);
    if (pool.ties == 0) return Estimate{0, INFINITY};  // all of the window is padding
    return takes_largest ? Estimate{pool.largest} : pool.sum.total() / Estimate{pool.divisor};
  };
  const auto pools = once_per_group(0, [&](auto& at) { return pool_at(problem, source, at); });
  const auto of_source = [&, takes_largest, pools](const Dims& index) {
    Sum sum;
    for_each_tap(problem.window, index, false, gradient.dims(), [&](auto& at, auto /*tap*/) {
      const auto pool = pools(at);
      if (!takes_largest) {
        sum.add(Estimate{gradient(at)} / Estimate{pool.divisor});
      } else if (source(index) == pool.largest) {
        // Any of several equal values may get the gradient.
        sum.add(between(pool.ties == 1 ? gradient(at) : 0, gradient(at)));
      }
    });
    return sum.total(precision_of(problem.sources[0]));
  };
  const auto taps = static_cast<double>(cases::product(problem.window.kernel));
  return {{"dst", {destination, 4 * taps}}, {"diff_src", {of_source, 8 * taps}}};
}

const Primitive record{add_wide_source, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::pooled(p, dnnl_pooling_forward_primitive_desc_create,
                     dnnl_pooling_backward_primitive_desc_create, Sizes(p.problem.window.dilation));
}

#endif
}  // namespace upgate::kernels::primitives::pool
