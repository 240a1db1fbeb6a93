#pragma once
#include <algorithm>

#include "kernels/api/shared.hpp"

// Before 3.0 there is one scale, after the bias and before the post-ops. This file folds the scales
// of 3.x into that one, as frameworks did.
namespace upgate::kernels::era {

// Divides the bias by the scale that follows it. Only f32 can hold the quotient.
inline void unscale_bias(Plan& plan, const Pattern& scales) {
  auto* bias = plan.find("bias");
  if (bias == nullptr) return;
  const auto& dims = bias->tensor.dims;
  if (scales.size() > 1 && dims.back() == 1)
    throw Missing(
        "this version cannot scale by channel under a bias that is shared by the channels");
  bias->pattern = unrolled(bias->pattern, cases::product(dims));
  for (std::size_t i = 0; i < bias->pattern.size(); ++i)
    bias->pattern[i] /= scales[i % scales.size()];
  bias->tensor.type = "f32";
}

// If all post-ops are sums and ReLUs, the destination's scale joins the output scale. Otherwise it
// joins the last eltwise. A further post-op is the last resort: it often means a reference kernel.
inline void move_destination_scale(Plan& plan, Pattern& scales, const Pattern& divisors) {
  auto& post_ops = plan.problem.post_ops;
  if (divisors.size() > 1 && !post_ops.empty())
    throw Missing("this version cannot scale by channel behind a post-op");
  if (std::ranges::any_of(post_ops, [](const auto& post_op) {
        return post_op.algorithm != "sum" && post_op.algorithm != "eltwise_relu";
      })) {
    if (post_ops.back().algorithm.starts_with("eltwise_")) {
      plan.last_eltwise_scale = 1 / divisors[0];
    } else {
      post_ops.push_back({.algorithm = "eltwise_linear", .alpha = 1 / divisors[0]});
    }
    return;
  }
  scales = unrolled(scales, std::max(std::ssize(scales), std::ssize(divisors)));
  for (std::size_t i = 0; i < scales.size(); ++i) scales[i] /= divisors[i % divisors.size()];
  for (auto& post_op : post_ops) {
    if (post_op.algorithm == "sum") post_op.alpha /= divisors[0];
  }
}

inline void set_output_scales(Plan& plan) {
  const auto& problem = plan.problem;
  if (problem.scales.empty()) return;
  int mask = 0;
  for (const auto& given : problem.scales) {
    const int own = given.operand != "weights" || given.mask == 0 || problem.kind == "matmul"
                        ? given.mask
                        : 0b10;
    if (own != 0 && mask != 0 && own != mask)
      throw Missing("this version's scales vary along one set of axes");
    mask |= own;
  }
  auto scales = plan.take("scales:weights");
  const auto of_source = plan.take("scales:src");
  if (!scales.empty() && !of_source.empty()) scales = scaled(scales, of_source[0]);
  if (scales.empty()) scales = of_source.empty() ? Pattern{1} : of_source;
  unscale_bias(plan, scales);
  if (const auto divisors = plan.take("scales:dst"); !divisors.empty())
    move_destination_scale(plan, scales, divisors);
  check(
      dnnl_primitive_attr_set_output_scales(plan.attributes.get(), static_cast<int>(scales.size()),
                                            scales.size() > 1 ? mask : 0, scales.data()),
      "setting scales");
}

}  // namespace upgate::kernels::era
