#include "kernels/registry.hpp"

// Channel shuffle: views one axis as rows of `group` elements, and transposes those rows.
namespace upgate::kernels::primitives::shuffle {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto size = problem.destination.dims[problem.axis];
  const auto transposed = [&](const Input& input, std::int64_t row) -> Formula {
    return [&input, axis = problem.axis, row, rows = size / row](Dims index) {
      index[axis] = index[axis] % rows * row + index[axis] / rows;
      return Estimate{input(index)};
    };
  };
  return {{"dst", {transposed(inputs["src"], problem.group)}},
          {"diff_src", {transposed(inputs["diff_dst"], size / problem.group)}}};
}

const Primitive record{add_wide_source, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::either_way(p, dnnl_shuffle_forward_primitive_desc_create,
                         dnnl_shuffle_backward_primitive_desc_create, p.flowing("src"),
                         p.flowing("dst"), p.problem.axis, p.problem.group);
}

#endif
}  // namespace upgate::kernels::primitives::shuffle
