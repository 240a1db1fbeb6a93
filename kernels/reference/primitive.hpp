#pragma once
#include <functional>
#include <map>
#include <memory>

#include "kernels/reference/element.hpp"
#include "kernels/reference/estimate.hpp"
#include "kernels/reference/inputs.hpp"

// The record of a primitive, and helpers for its formulas. Formulas are written from oneDNN's
// documentation, as plain loops over doubles, and never call the library.
namespace upgate::kernels {

using Formula = std::function<Estimate(const Dims& index)>;

// One output. It is computed element by element, so that a large output can be sampled.
struct Expectation {
  Formula formula;
  double cost = 1;  // roughly the multiply-adds of one element; infinite if it cannot be checked
};

// By operand name. They refer to the problem and the inputs that they were made from.
using Expectations = std::map<std::string, Expectation>;

// The scales of an 8-bit RNN. Unlike other scales, they are fixed when the primitive is created.
struct RnnScales {
  float data_scale, data_shift;
  Pattern weights;
  float projection;
};

// How one primitive is computed. Each file in kernels/primitives defines one record.
struct Primitive {
  // Adds the forward operands, apart from "dst" and the operands of attributes.
  void (*add_operands)(const cases::Problem&, Operands&);
  // The forward outputs, before with_attributes(), and the gradients.
  Expectations (*expect)(const cases::Problem&, const Inputs&);
  // Whether the backward pass takes this operand of the forward pass.
  bool (*backward_reads)(const cases::Problem&, const std::string& forward_operand) =
      [](const cases::Problem&, const std::string&) { return false; };
  // Changes a gradient operand, which by default has the tensor of its forward operand.
  void (*adjust_gradient)(const cases::Problem&, Operand&) = [](const cases::Problem&, Operand&) {};
  // Whether the backward pass picks its own layouts for "any". If not, it gets the forward pass's.
  bool chooses_backward_layouts = false;
  // If set, these stand in for the problem's scales, and the library's reorder applies them to the
  // weights. Called only for a problem that has scales.
  RnnScales (*rnn_scales)(const cases::Problem&) = nullptr;
};

// Throws std::out_of_range if kernels/registry.hpp does not list the problem's kind.
const Primitive& primitive_of(const cases::Problem& problem);
// Covers every operand that the problem's primitive writes.
Expectations expectations_of(const cases::Problem& problem, const Inputs& inputs);

// Widens the bounds where upstream allows this implementation more than the formulas do.
void allow_for(const std::string& implementation, const cases::Problem& problem,
               Expectations& expectations);

// Adds "src" with the wide pattern.
void add_wide_source(const cases::Problem& problem, Operands& operands);
// Adds the sources as "part:0", "part:1" and so on.
template <PatternMaker pattern>
void add_parts(const cases::Problem& problem, Operands& operands) {
  for (const auto& source : problem.sources)
    operands.read("part:" + std::to_string(operands.list.size()), Role::source, source, pattern);
}
std::vector<const Input*> parts_of(const cases::Problem& problem, const Inputs& inputs);

// The precision of the tensor's type, or that of f32 for integers, which are computed in f32.
double precision_of(const cases::Tensor& tensor);

// The precision of the type to which the accumulation mode lets partial sums be rounded, or 0.
double partial_precision(const cases::Problem& problem);

// Calls `compute` once for all indices that differ only along the axes in `mask`.
template <class Compute>
auto once_per_group(int mask, const Compute& compute) {
  using Known = std::map<Dims, std::invoke_result_t<Compute, const Dims&>>;
  return [mask, compute, known = std::make_shared<Known>()](const Dims& index) {
    const auto key = cases::masked(index, ~mask);
    const auto found = known->find(key);
    return (found != known->end() ? found : known->emplace(key, compute(index)).first)->second;
  };
}

// The cost of an element that depends on all elements along the axes in `mask`. It is low for a
// small tensor, which is checked in full, so that each group is computed only once.
double group_cost(const Dims& dims, int mask);

}  // namespace upgate::kernels
