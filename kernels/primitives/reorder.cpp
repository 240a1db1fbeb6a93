#include "kernels/registry.hpp"

// Copies a tensor into another layout or type.
namespace upgate::kernels::primitives::reorder {
#ifndef UPGATE_BINDING

Expectations expect(const cases::Problem& /*problem*/, const Inputs& inputs) {
  return {{"dst",
           {[&source = inputs["src"], &zero = inputs["zero_points:src"],
             &scale = inputs["scales:src"]](const Dims& index) {
             return (Estimate{source(index)} - Estimate{zero(index)}) * Estimate{scale(index)};
           }}}};
}

const Primitive record{add_wide_source, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::describe_reorder(p["src"], p["dst"], p.attributes);
}

#endif
}  // namespace upgate::kernels::primitives::reorder
