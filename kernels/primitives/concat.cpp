#include "kernels/registry.hpp"

// Joins tensors along one axis.
namespace upgate::kernels::primitives::concat {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  return {{"dst", {[axis = problem.axis, parts = parts_of(problem, inputs)](Dims index) {
             auto part = parts.begin();
             while (index[axis] >= (*part)->dims()[axis]) index[axis] -= (*part++)->dims()[axis];
             return Estimate{(**part)(index)};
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
