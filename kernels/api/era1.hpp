#pragma once
#include "kernels/api/execution.hpp"
#include "kernels/api/operations.hpp"
#include "kernels/api/output_scales.hpp"

// oneDNN 1.x, and what 2.x kept of it: plain memory descriptors with strides, and a function for
// each kind of RNN cell.
UPGATE_MAY_LACK(augru_forward_desc_init)
UPGATE_MAY_LACK(augru_backward_desc_init)
UPGATE_MAY_LACK(lbr_augru_forward_desc_init)
UPGATE_MAY_LACK(lbr_augru_backward_desc_init)
UPGATE_MAY_LACK(binary_desc_init)
UPGATE_MAY_LACK(layer_normalization_forward_desc_init)
UPGATE_MAY_LACK(layer_normalization_backward_desc_init)
UPGATE_MAY_LACK(lstm_forward_desc_init_v3)
UPGATE_MAY_LACK(lstm_backward_desc_init_v3)
UPGATE_MAY_LACK(matmul_desc_init)
UPGATE_MAY_LACK(post_ops_append_dw_k3s1p1)
UPGATE_MAY_LACK(post_ops_append_dw_k3s2p1)
UPGATE_MAY_LACK(primitive_attr_set_scales)
UPGATE_MAY_LACK(primitive_attr_set_zero_points)
UPGATE_MAY_LACK(resampling_forward_desc_init)
UPGATE_MAY_LACK(resampling_backward_desc_init)

namespace upgate::kernels::era {

Layout layout_of(const Operand& operand, const cases::Problem& /*problem*/) {
  const auto& tensor = operand.tensor;
  const auto with = [&](auto initialise, auto arrangement) {
    dnnl_memory_desc_t layout{};
    check(initialise(&layout, static_cast<int>(tensor.dims.size()), tensor.dims.data(),
                     type_named(tensor.type), arrangement),
          "describing a tensor");
    return copy_layout(&layout);
  };
  if (const auto strides = strides_of(tensor); !strides.empty())
    return with(dnnl_memory_desc_init_by_strides, strides.data());
  if (const auto blocked = unnamed_blocking(tensor)) {
    auto layout = *with(dnnl_memory_desc_init_by_strides, static_cast<const dnnl_dim_t*>(nullptr));
    auto& blocking = layout.format_desc.blocking;
    std::ranges::copy(blocked->padded, layout.padded_dims);
    std::ranges::copy(blocked->strides, blocking.strides);
    for (const auto& [axis, size] : blocked->blocks) {
      blocking.inner_idxs[blocking.inner_nblks] = static_cast<dnnl_dim_t>(axis);
      blocking.inner_blks[blocking.inner_nblks++] = size;
    }
    return copy_layout(&layout);
  }
  const int tag =
      enumerator("format_tag_t", tensor.tag == "any" ? "format_tag_any" : tensor.tag, "layout");
  return with(dnnl_memory_desc_init_by_tag, static_cast<dnnl_format_tag_t>(tag));
}

std::optional<Addressing> addressing_of(const Layout& layout) {
  if (layout->format_kind != dnnl_blocked) return std::nullopt;
  const auto& blocking = layout->format_desc.blocking;
  const auto list = [&](const dnnl_dim_t* sizes) {
    return cases::Dims(sizes, sizes + layout->ndims);
  };
  Addressing addressing{list(layout->dims), list(layout->padded_dims), list(blocking.strides)};
  for (int i = 0; i < blocking.inner_nblks; ++i)
    addressing.blocks.push_back(
        {static_cast<std::size_t>(blocking.inner_idxs[i]), blocking.inner_blks[i]});
  return addressing;
}

// A common zero point is given now. Zero points by channel are given at execution.
inline void set_zero_points(Plan& plan) {
  constexpr std::int32_t at_execution = INT32_MIN;
  for (const auto& zero_point : plan.problem.zero_points) {
    const auto& operand = zero_point.operand;
    const int mask = zero_point.mask;
    const auto given = mask == 0 ? static_cast<std::int32_t>(plan.take("zero_points:" + operand)[0])
                                 : at_execution;
    check(::dnnl_primitive_attr_set_zero_points(plan.attributes.get(), number_of(operand), 1, mask,
                                                &given),
          "setting zero points");
  }
}

void adapt(Plan& plan) {
  refuse_features_of_3(plan.problem);
  if (plan.problem.kind == "rnn") return;
  stack_scale_and_shift(plan);
  set_zero_points(plan);
  if (plan.problem.kind != "binary") return set_output_scales(plan);
  for (const auto& given : plan.problem.scales) {
    check(::dnnl_primitive_attr_set_scales(plan.attributes.get(), number_of(given.operand), 1, 0,
                                           plan.take("scales:" + given.operand).data()),
          "setting scales");
  }
}

// `window` holds the kernel, the stride and the padding, if the function takes them.
dnnl_status_t append_depthwise(dnnl_post_ops_t post_ops, const Plan& plan,
                               const cases::PostOp& post_op, auto function, auto... window) {
  return function(post_ops, type_named(plan.problem.weights.type),
                  plan["dw:bias"] != nullptr ? dnnl_f32 : dnnl_data_type_undef,
                  type_named(post_op.operand.type), window..., 0, 0, nullptr);
}

inline dnnl_status_t append_as_in_1(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  const auto& post_op = plan.problem.post_ops[index];
  if (post_op.algorithm != "dw") return append_sum_or_eltwise(post_ops, plan, index);
  const auto& window = post_op.window;
  if (window.kernel[0] != 3 || window.pad_before[0] != 1 || window.strides[0] > 2)
    throw Missing("this version has no dw post-op with such a window");
  return window.strides[0] == 1
             ? append_depthwise(post_ops, plan, post_op, ::dnnl_post_ops_append_dw_k3s1p1)
             : append_depthwise(post_ops, plan, post_op, ::dnnl_post_ops_append_dw_k3s2p1);
}

inline Description describe_operation(const Plan& plan, const void* operation) {
  return make_description(dnnl_primitive_desc_create, operation, plan.attributes.get(), engine(),
                          plan.hint.get());
}

inline Description recurrent(const Plan& p) {
  const auto& name = p.problem.algorithm;
  const auto& shape = p.problem.recurrence;
  if (shape.projection || shape.peephole)
    return describe_lstm(p, ::dnnl_lstm_forward_desc_init_v3, ::dnnl_lstm_backward_desc_init_v3,
                         "weights_peephole", "weights_projection");
  if (name == "vanilla_lstm")
    return describe_lstm(p, dnnl_lstm_forward_desc_init, dnnl_lstm_backward_desc_init);
  if (name == "vanilla_gru")
    return describe_gru(p, dnnl_gru_forward_desc_init, dnnl_gru_backward_desc_init);
  if (name == "lbr_gru")
    return describe_gru(p, dnnl_lbr_gru_forward_desc_init, dnnl_lbr_gru_backward_desc_init);
  if (name == "vanilla_augru")
    return describe_augru(p, ::dnnl_augru_forward_desc_init, ::dnnl_augru_backward_desc_init);
  if (name == "lbr_augru")
    return describe_augru(p, ::dnnl_lbr_augru_forward_desc_init,
                          ::dnnl_lbr_augru_backward_desc_init);
  return describe_cell(p, dnnl_vanilla_rnn_forward_desc_init, dnnl_vanilla_rnn_backward_desc_init,
                       std::tuple(algorithm_named(shape.activation), p.direction()),
                       std::tuple(0U, p.problem.alpha, 0.F));
}

inline Description matmul(const Plan& p) {
  return create(p, ::dnnl_matmul_desc_init, p["src"], p["weights"], p["bias"], p["dst"]);
}

inline Description binary(const Plan& p) {
  return create(p, ::dnnl_binary_desc_init, p.algorithm(), p["src"], p["src1"], p["dst"]);
}

inline Description resampling(const Plan& p) {
  return either_way(p, ::dnnl_resampling_forward_desc_init, ::dnnl_resampling_backward_desc_init,
                    p.algorithm(), nullptr, p.flowing("src"), p.flowing("dst"));
}

inline Description layer_normalization(const Plan& p) {
  return normalization(p, ::dnnl_layer_normalization_forward_desc_init,
                       ::dnnl_layer_normalization_backward_desc_init, p["variance"]);
}

Description of_parts(const Plan& p, auto function, auto how) {
  std::vector<dnnl_memory_desc_t> parts;
  for (const auto* part : p.parts()) parts.push_back(*part);
  return make_description(function, p["dst"], static_cast<int>(parts.size()), how, parts.data(),
                          p.attributes.get(), engine());
}

inline Describers with_operations_of_1(Describers later) {
  later.insert({{"binary", binary},
                {"lnorm", layer_normalization},
                {"matmul", matmul},
                {"resampling", resampling},
                {"rnn", recurrent}});
  return with_first_operations(later);
}

#if UPGATE_ERA == 1
dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  return append_as_in_1(post_ops, plan, index);
}

const Describers& describers() {
  static const auto all = with_operations_of_1({});
  return all;
}
#endif

}  // namespace upgate::kernels::era
