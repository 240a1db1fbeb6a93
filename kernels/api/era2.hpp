#pragma once
#include "kernels/api/era1.hpp"

// What oneDNN 2.x, and the last of 1.x, add: post-ops with operands, PReLU, reductions, and second
// forms of older primitives.
UPGATE_MAY_LACK(layer_normalization_v2_forward_desc_init)
UPGATE_MAY_LACK(post_ops_append_dw)
UPGATE_MAY_LACK(post_ops_append_prelu)
UPGATE_MAY_LACK(post_ops_append_sum_v3)
UPGATE_MAY_LACK(prelu_forward_desc_init)
UPGATE_MAY_LACK(prelu_backward_desc_init)
UPGATE_MAY_LACK(reduction_desc_init)
UPGATE_MAY_LACK(softmax_v2_forward_desc_init)
UPGATE_MAY_LACK(softmax_v2_backward_desc_init)

namespace upgate::kernels::era {

dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  const auto& post_op = plan.problem.post_ops[index];
  const auto& [name, alpha, beta, operand, window] = post_op;
  if (name == "sum" && beta != 0)
    return ::dnnl_post_ops_append_sum_v3(post_ops, alpha, static_cast<int>(beta),
                                         dnnl_data_type_undef);
  if (name == "prelu") return ::dnnl_post_ops_append_prelu(post_ops, cases::mask_of(operand.dims));
  if (name == "dw" && exists(::dnnl_post_ops_append_dw)) {
    return append_depthwise(post_ops, plan, post_op, ::dnnl_post_ops_append_dw, window.kernel[0],
                            window.strides[0], window.pad_before[0]);
  }
  if (!name.starts_with("binary_")) return append_as_in_1(post_ops, plan, index);
  return dnnl_post_ops_append_binary(post_ops, algorithm_named(name),
                                     plan[post_op_operand(post_op, index)]);
}

inline Description pooling_v2(const Plan& p) {
  return pooled(p, dnnl_pooling_v2_forward_desc_init, dnnl_pooling_v2_backward_desc_init,
                Sizes(p.problem.window.dilation));
}

inline Description softmax_v2(const Plan& p) {
  if (!exists(::dnnl_softmax_v2_forward_desc_init)) return softmax(p);
  if (p.problem.backward()) {
    return create(p, ::dnnl_softmax_v2_backward_desc_init, p.algorithm(), p["diff_src"],
                  p["diff_dst"], p["dst"], p.problem.axis);
  }
  return create(p, ::dnnl_softmax_v2_forward_desc_init, p.propagation(), p.algorithm(), p["src"],
                p["dst"], p.problem.axis);
}

inline Description layer_normalization_v2(const Plan& p) {
  if (!exists(::dnnl_layer_normalization_v2_forward_desc_init) || p.problem.backward())
    return layer_normalization(p);
  return create(p, ::dnnl_layer_normalization_v2_forward_desc_init, p.propagation(), p["src"],
                p["dst"], p["variance"], p.problem.epsilon, p.normalization_flags());
}

inline Description prelu(const Plan& p) {
  if (p.problem.backward())
    return create(p, ::dnnl_prelu_backward_desc_init, p["src"], p["weights"], shared_layout(p),
                  p["diff_weights"]);
  return create(p, ::dnnl_prelu_forward_desc_init, p.propagation(), shared_layout(p), p["weights"]);
}

inline Description reduction(const Plan& p) {
  return create(p, ::dnnl_reduction_desc_init, p.algorithm(), p["src"], p["dst"], p.problem.alpha,
                p.problem.epsilon);
}

const Describers& describers() {
  static const auto all = with_operations_of_1({{"lnorm", layer_normalization_v2},
                                                {"pool", pooling_v2},
                                                {"prelu", prelu},
                                                {"reduction", reduction},
                                                {"softmax", softmax_v2}});
  return all;
}

}  // namespace upgate::kernels::era
