#pragma once
#include <cmath>

#include "kernels/api/shared.hpp"

// Before 3.0, a primitive is described by filling in an operation descriptor. This file has
// the primitives that are described that way in all eras from 0.x to 2.x.
UPGATE_MAY_LACK(dilated_deconvolution_forward_desc_init)
UPGATE_MAY_LACK(dilated_deconvolution_backward_data_desc_init)
UPGATE_MAY_LACK(dilated_deconvolution_backward_weights_desc_init)
UPGATE_MAY_LACK(shuffle_forward_desc_init)
UPGATE_MAY_LACK(shuffle_backward_desc_init)
UPGATE_MAY_LACK(softmax_backward_desc_init)
UPGATE_MAY_LACK(logsoftmax_forward_desc_init)
UPGATE_MAY_LACK(logsoftmax_backward_desc_init)

namespace upgate::kernels::era {

inline Layout copy_layout(LayoutData* layout) { return std::make_shared<LayoutData>(*layout); }

// The older calls would silently drop these.
inline void refuse_features_of_3(const cases::Problem& problem) {
  if (!problem.scale_type.empty()) throw Missing("this version's scale and shift are in f32");
  if (problem.recurrence.overwrites) throw Missing("this version's RNN has no flags");
  const int columns = 1 << (problem.destination.dims.size() - 1);
  for (const auto* list : {&problem.scales, &problem.zero_points}) {
    for (const auto& given : *list) {
      if (!given.is_basic())
        throw Missing(
            "this version's scales and zero points have no types, groups or host scalars");
      if (problem.kind == "concat") throw Missing("this version's concat has no scales");
      // An output scale has the destination's axes, and a zero point of weights has none.
      const bool is_scale = list == &problem.scales;
      const bool fits = given.mask == columns && given.operand != (is_scale ? "src" : "weights");
      if (problem.kind == "matmul" && given.mask != 0 && !fits)
        throw Missing("this version's matmul has no scales or zero points along such axes");
    }
  }
}

// Many primitives take one layout for the source and the destination, or for both their gradients.
inline LayoutData* shared_layout(const Plan& plan) {
  if (are_same(copy_layout(plan.flowing("src")), copy_layout(plan.flowing("dst"))))
    return plan.flowing("src");
  throw Missing("this version needs one type and layout for the source and the destination");
}

inline bool is_dilated(const Plan& plan) {
  return std::ranges::any_of(plan.problem.window.dilation, [](auto step) { return step != 0; });
}

struct OlderCurve {
  dnnl_alg_kind_t algorithm;
  float alpha, beta;
};

// Some curves that 3.x selects by parameters had their own algorithm before, or did not exist.
inline OlderCurve older_curve(const std::string& name, float alpha, float beta) {
  if (name == "eltwise_clip" && alpha == 0 && !find_enumerator("alg_kind_t", name))
    return {algorithm_named("eltwise_bounded_relu"), beta, 0};
  const bool is_stretched = name == "eltwise_soft_relu" && alpha != 1;
  if (is_stretched && alpha == -1 && find_enumerator("alg_kind_t", "eltwise_logsigmoid"))
    return {algorithm_named("eltwise_logsigmoid"), 0, 0};
  if (is_stretched && find_enumerator("alg_kind_t", "eltwise_soft_relu_v2"))
    return {algorithm_named("eltwise_soft_relu_v2"), alpha, beta};
  if (is_stretched ||
      (name == "eltwise_hardswish" && (std::abs(alpha - 1.F / 6) > 1e-6 || beta != 0.5F)))
    throw Missing("this version's " + name + " has no parameters");
  return {algorithm_named(name), alpha, beta};
}

inline dnnl_status_t append_sum_or_eltwise(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  const auto& all = plan.problem.post_ops;
  const auto& [name, alpha, beta, operand, window] = all[index];
  if (name == "sum" && beta != 0) throw Missing("this version's sum has no zero point");
  if (name == "sum") return dnnl_post_ops_append_sum(post_ops, alpha);
  if (operand.present())
    throw Missing("this version has no " + name.substr(0, name.find('_')) + " post-op");
  const auto curve = older_curve(name, alpha, beta);
  return dnnl_post_ops_append_eltwise(post_ops,
                                      index + 1 == std::ssize(all) ? plan.last_eltwise_scale : 1,
                                      curve.algorithm, curve.alpha, curve.beta);
}

// Before 2.3, a normalisation's scale and shift are the two rows of one tensor.
inline void stack_scale_and_shift(Plan& plan) {
  const auto& problem = plan.problem;
  if (problem.flags.find_first_of("CH") == std::string::npos ||
      find_enumerator("normalization_flags_t", "use_scale"))
    return;
  const auto& dims = problem.destination.dims;
  const auto channels = plain({problem.kind == "lnorm" ? dims.back() : dims[1]}, "f32");
  plan.stack({"scale", "shift"}, "scale_shift", 0, {"", Role::constant, channels, {0}});
  if (problem.weights_gradient)
    plan.stack({"diff_scale", "diff_shift"}, "diff_scale_shift", 0,
               {"", Role::destination, channels, {}, true});
}

inline Description convolution(const Plan& p) {
  return windowed(p, dnnl_dilated_convolution_forward_desc_init,
                  dnnl_dilated_convolution_backward_data_desc_init,
                  dnnl_dilated_convolution_backward_weights_desc_init,
                  Sizes(p.problem.window.dilation));
}

inline Description deconvolution(const Plan& p) {
  if (!is_dilated(p)) {
    return windowed(p, dnnl_deconvolution_forward_desc_init,
                    dnnl_deconvolution_backward_data_desc_init,
                    dnnl_deconvolution_backward_weights_desc_init);
  }
  return windowed(p, ::dnnl_dilated_deconvolution_forward_desc_init,
                  ::dnnl_dilated_deconvolution_backward_data_desc_init,
                  ::dnnl_dilated_deconvolution_backward_weights_desc_init,
                  Sizes(p.problem.window.dilation));
}

inline Description inner_product(const Plan& p) {
  return describe_weighted(
      p, [&](auto... arguments) { return create(p, arguments...); },
      dnnl_inner_product_forward_desc_init, dnnl_inner_product_backward_data_desc_init,
      dnnl_inner_product_backward_weights_desc_init);
}

inline Description pooling(const Plan& p) {
  if (is_dilated(p)) throw Missing("this version has no dilated pooling");
  return pooled(p, dnnl_pooling_forward_desc_init, dnnl_pooling_backward_desc_init);
}

inline Description reorder(const Plan& p) {
  return describe_reorder(p["src"], p["dst"], p.attributes);
}

inline Description shuffle(const Plan& p) {
  return either_way(p, ::dnnl_shuffle_forward_desc_init, ::dnnl_shuffle_backward_desc_init,
                    shared_layout(p), p.problem.axis, static_cast<int>(p.problem.group));
}

inline Description softmax(const Plan& p) {
  const auto with = [&](auto forward, auto backward) {
    return p.problem.backward()
               ? create(p, backward, shared_layout(p), p["dst"], p.problem.axis)
               : create(p, forward, p.propagation(), shared_layout(p), p.problem.axis);
  };
  return p.problem.algorithm == "softmax_log"
             ? with(::dnnl_logsoftmax_forward_desc_init, ::dnnl_logsoftmax_backward_desc_init)
             : with(dnnl_softmax_forward_desc_init, ::dnnl_softmax_backward_desc_init);
}

// For a backward function that takes one of the forward tensors after the gradients.
Description with_data(const Plan& p, auto forward, auto backward, dnnl_alg_kind_t algorithm,
                      auto... last) {
  if (!p.problem.backward())
    return create(p, forward, p.propagation(), algorithm, shared_layout(p), last...);
  return create(p, backward, algorithm, shared_layout(p), p["src"] != nullptr ? p["src"] : p["dst"],
                last...);
}

inline Description eltwise(const Plan& p) {
  const auto curve = older_curve(p.problem.algorithm, p.problem.alpha, p.problem.beta);
  return with_data(p, dnnl_eltwise_forward_desc_init, dnnl_eltwise_backward_desc_init,
                   curve.algorithm, curve.alpha, curve.beta);
}

inline Description local_response(const Plan& p) {
  return with_data(p, dnnl_lrn_forward_desc_init, dnnl_lrn_backward_desc_init, p.algorithm(),
                   static_cast<int>(p.problem.group), p.problem.alpha, p.problem.beta,
                   p.problem.epsilon);
}

Description normalization(const Plan& p, auto forward, auto backward, auto... statistics) {
  const auto with = [&](auto function, auto... source) {
    return create(p, function, p.propagation(), shared_layout(p), source..., statistics...,
                  p.problem.epsilon, p.normalization_flags());
  };
  return p.problem.backward() ? with(backward, p["src"]) : with(forward);
}

inline Description batch_normalization(const Plan& p) {
  return normalization(p, dnnl_batch_normalization_forward_desc_init,
                       dnnl_batch_normalization_backward_desc_init);
}

// Describes a sum or a concat. These have no operation descriptor.
Description of_parts(const Plan& p, auto function, auto how);

inline Description sum(const Plan& p) {
  return of_parts(p, dnnl_sum_primitive_desc_create, p.problem.addend_scales.data());
}

inline Description concat(const Plan& p) {
  return of_parts(p, dnnl_concat_primitive_desc_create, p.problem.axis);
}

// Adds this file's primitives to `later`. An entry that `later` already has wins.
inline Describers with_first_operations(Describers later) {
  later.insert({{"bnorm", batch_normalization},
                {"concat", concat},
                {"conv", convolution},
                {"deconv", deconvolution},
                {"eltwise", eltwise},
                {"ip", inner_product},
                {"lrn", local_response},
                {"pool", pooling},
                {"reorder", reorder},
                {"shuffle", shuffle},
                {"softmax", softmax},
                {"sum", sum}});
  return later;
}

}  // namespace upgate::kernels::era
