#pragma once
#include <functional>
#include <map>
#include <memory>

#include "kernels/reference/element.hpp"
#include "kernels/reference/estimate.hpp"
#include "kernels/reference/inputs.hpp"

// What each primitive must compute, written from oneDNN's documentation in plain loops over
// doubles. Nothing here calls the library.
namespace upgate::kernels {

using Formula = std::function<Estimate(const Dims& index)>;

// One output, element by element, so that a large one can be sampled.
struct Expectation {
  Formula formula;
  double cost = 1;  // about the multiply-adds of one element; infinite if it cannot be told
};

// By the operand's name. They refer to the problem and the inputs that they were made from.
using Expectations = std::map<std::string, Expectation>;

struct Family {
  // All but the destination and the attributes.
  void (*add_operands)(const cases::Problem&, Operands&);
  // Of the forward pass without post-ops and the destination's quantisation, and of the gradients.
  Expectations (*expect)(const cases::Problem&, const Inputs&);
  bool (*backward_reads)(const cases::Problem&, const std::string& forward_operand) =
      [](const cases::Problem&, const std::string&) { return false; };
};

const Family& family_of(const cases::Problem& problem);
// Of all that the problem's primitive writes.
Expectations expectations_of(const cases::Problem& problem, const Inputs& inputs);

namespace families {
extern const Family convolution, inner_product, matmul, recurrent, pooling, resampling, softmax,
    normalization, local_response, eltwise, prelu, binary, sum, reduction, reorder, concat, shuffle;
}

// What families share.

void add_wide_source(const cases::Problem& problem, Operands& operands);
void add_weighted_operands(const cases::Problem& problem, Operands& operands);
bool weighted_backward_reads(const cases::Problem& problem, const std::string& name);
// Scales a sum of products, and adds the bias.
Estimate biased(const cases::Problem& problem, Estimate sum, double scale, double bias);
Expectation bias_gradient(const Inputs& inputs);
// That of the type where it is a float; integers are computed in f32.
double precision_of(const cases::Tensor& tensor);
Formula with_post_ops(const cases::Problem& problem, const Inputs& inputs, Formula formula);
// Takes an algorithm's name, such as "eltwise_relu", and gives a function of the operands.
std::function<Estimate(Estimate)> eltwise_function(const std::string& name, double alpha,
                                                   double beta);
std::function<Estimate(Estimate, Estimate)> binary_function(const std::string& name);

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

// The cost of an element that needs its group: little if all of the tensor is checked anyway.
double group_cost(const Dims& dims, int mask);

}  // namespace upgate::kernels
