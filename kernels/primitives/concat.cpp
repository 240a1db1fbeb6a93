#include "kernels/registry.hpp"

// Joins tensors along one axis.
namespace upgate::kernels::primitives::concat {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto parts = parts_of(problem, inputs);
  std::vector<double> scales;
  while (scales.size() < parts.size())
    scales.push_back(inputs["scales:part:" + std::to_string(scales.size())][0]);
  return {{"dst", {[axis = problem.axis, parts, scales](Dims index) {
             std::size_t part = 0;
             while (index[axis] >= parts[part]->dims()[axis])
               index[axis] -= parts[part++]->dims()[axis];
             return Estimate{scales[part] * (*parts[part])(index)}.rounded(
                 scales[part] == 1 ? 0 : f32_step);
           }}}};
}

const Primitive record{add_parts<wide_pattern>, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  const auto parts = p.parts();
  return era::create(p, dnnl_concat_primitive_desc_create, p["dst"], static_cast<int>(parts.size()),
                     p.problem.axis, parts.data());
}

#endif
}  // namespace upgate::kernels::primitives::concat
