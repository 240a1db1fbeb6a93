#include "kernels/attributes.hpp"
#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"

#if UPGATE_ERA == 3
UPGATE_MAY_LACK(binary_primitive_desc_create_v2)
#endif

// A function of two tensors, element by element. Either tensor may be broadcast. A select has a
// third tensor, which says which of the two to take.
namespace upgate::kernels::primitives::binary {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto pattern = problem.algorithm == "binary_div" ? positive_pattern : data_pattern;
  operands.read("src", Role::source, problem.sources[0], pattern);
  operands.read("src1", Role::source, problem.sources[1], pattern);
  if (problem.sources.size() == 3)
    operands.read("src2", Role::source, problem.sources[2], condition_pattern);
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto scaled_input = [&](const std::string& name) {
    const double scale = inputs["scales:" + name][0];
    return [scale, &input = inputs[name]](const Dims& index) {
      return Estimate{scale * input(index)}.rounded(scale == 1 ? 0 : f32_step);
    };
  };
  if (problem.sources.size() == 3) {
    return {{"dst", {selected(inputs["src2"], scaled_input("src"), scaled_input("src1"))}}};
  }
  return {{"dst",
           {[function = binary_function(problem.algorithm), first = scaled_input("src"),
             second = scaled_input("src1")](auto& index) {
             return function(first(index), second(index));
           }}}};
}

const Primitive record{add_operands, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  if (p["src2"] != nullptr) {
    return era::create(p, ::dnnl_binary_primitive_desc_create_v2, p.algorithm(), p["src"],
                       p["src1"], p["src2"], p["dst"]);
  }
  return era::create(p, dnnl_binary_primitive_desc_create, p.algorithm(), p["src"], p["src1"],
                     p["dst"]);
}

#endif
}  // namespace upgate::kernels::primitives::binary
