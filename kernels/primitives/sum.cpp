#include "kernels/registry.hpp"

// A weighted sum of tensors of one shape.
namespace upgate::kernels::primitives::sum {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  return {{"dst", {[&problem, parts = parts_of(problem, inputs)](const Dims& index) {
             Sum sum;
             for (std::size_t i = 0; i < parts.size(); ++i)
               sum.add(problem.addend_scales[i] * (*parts[i])(index));
             return sum.total();
           }}}};
}

const Primitive record{add_parts<data_pattern>, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  const auto parts = p.parts();
  return era::create(p, dnnl_sum_primitive_desc_create, p["dst"], static_cast<int>(parts.size()),
                     p.problem.addend_scales.data(), parts.data());
}

#endif
}  // namespace upgate::kernels::primitives::sum
