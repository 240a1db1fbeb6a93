#include "kernels/reference/family.hpp"

namespace upgate::kernels {

const Family& family_of(const cases::Problem& problem) {
  using namespace families;
  static const std::map<std::string, const Family*> by_kind{
      {"binary", &binary},       {"bnorm", &normalization},
      {"concat", &concat},       {"conv", &convolution},
      {"deconv", &convolution},  {"eltwise", &eltwise},
      {"gnorm", &normalization}, {"ip", &inner_product},
      {"lnorm", &normalization}, {"lrn", &local_response},
      {"matmul", &matmul},       {"pool", &pooling},
      {"prelu", &prelu},         {"reduction", &reduction},
      {"reorder", &reorder},     {"resampling", &resampling},
      {"rnn", &recurrent},       {"shuffle", &shuffle},
      {"softmax", &softmax},     {"sum", &sum}};
  return *by_kind.at(problem.kind);
}

Expectations expectations_of(const cases::Problem& problem, const Inputs& inputs) {
  auto expectations = family_of(problem).expect(problem, inputs);
  if (problem.backward()) return expectations;
  auto& [formula, cost] = expectations.at("dst");
  formula = with_post_ops(problem, inputs, formula);
  for (const auto& post_op : problem.post_ops)
    cost *= static_cast<double>(cases::product(post_op.window.kernel));
  return expectations;
}

void add_wide_source(const cases::Problem& problem, Operands& operands) {
  const auto& source = problem.sources[0];
  operands.read("src", Role::source, source, wide_pattern(source.type, "src"));
}

void add_weighted_operands(const cases::Problem& problem, Operands& operands) {
  const auto &source = problem.sources[0], &weights = problem.weights, &bias = problem.bias;
  operands.read("src", Role::source, source, data_pattern(source.type, "src"));
  // Weights with a layout of the caller's may be another layer's output, as in attention.
  operands.read("weights", weights.tag == "any" ? Role::constant : Role::source, weights,
                weights_pattern(weights.type, "weights", problem.reduction_length()));
  if (bias.present()) operands.read("bias", Role::constant, bias, data_pattern(bias.type, "bias"));
}

bool weighted_backward_reads(const cases::Problem& problem, const std::string& name) {
  return name == (problem.data_gradient ? "weights" : "src");
}

// Some implementations keep the sum in the destination's type before they add to it.
Estimate biased(const cases::Problem& problem, Estimate sum, double scale, double bias) {
  const auto product = sum * Estimate{scale};
  return product.rounded(precision_of(problem.destination)) + Estimate{bias}.rounded();
}

Expectation bias_gradient(const Inputs& inputs) {
  const auto& gradient = inputs["diff_dst"];
  constexpr int but_channels = ~0b10;
  return {[&gradient](const Dims& index) {
            Dims start(gradient.dims().size(), index[0]);
            Sum sum;
            along(start, gradient.dims(), but_channels, [&](auto& at) { sum.add(gradient(at)); });
            return sum.total();
          },
          static_cast<double>(cases::product(cases::masked(gradient.dims(), but_channels)))};
}

double precision_of(const cases::Tensor& tensor) {
  return std::max(element_of(tensor.type).precision, f32_step);
}

double group_cost(const Dims& dims, int mask) {
  constexpr std::int64_t small = 1 << 17;
  return cases::product(dims) <= small
             ? 1
             : 8 * static_cast<double>(cases::product(cases::masked(dims, mask)));
}

}  // namespace upgate::kernels
