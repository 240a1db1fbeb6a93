#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"

// A function of two tensors, element by element. Either tensor may be broadcast.
namespace upgate::kernels::primitives::binary {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto pattern = problem.algorithm == "binary_div" ? positive_pattern : data_pattern;
  operands.read("src", Role::source, problem.sources[0], pattern);
  operands.read("src1", Role::source, problem.sources[1], pattern);
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto scaled_input = [&](const std::string& name) {
    const double scale = inputs["scales:" + name][0];
    return [scale, &input = inputs[name]](const Dims& index) {
      return Estimate{scale * input(index)}.rounded(scale == 1 ? 0 : f32_step);
    };
  };
  return {{"dst",
           {[function = binary_function(problem.algorithm), first = scaled_input("src"),
             second = scaled_input("src1")](auto& index) {
             return function(first(index), second(index));
           }}}};
}

const Primitive record{add_operands, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::create(p, dnnl_binary_primitive_desc_create, p.algorithm(), p["src"], p["src1"],
                     p["dst"]);
}

#endif
}  // namespace upgate::kernels::primitives::binary
