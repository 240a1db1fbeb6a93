#pragma once
#include "kernels/api/execution.hpp"

// oneDNN 3.x: opaque memory descriptors, and scales by argument, given at execution.
UPGATE_MAY_LACK(group_normalization_forward_primitive_desc_create)
UPGATE_MAY_LACK(group_normalization_backward_primitive_desc_create)

// Every 3.x exports it for benchdnn, and none declares it.
extern "C" [[gnu::weak]] dnnl_status_t dnnl_memory_desc_create_with_string_tag(
    dnnl_memory_desc_t*, int, const dnnl_dims_t, dnnl_data_type_t, const char*);

namespace upgate::kernels::era {

inline Layout copy_layout(LayoutData* layout) {
  return make("describing a tensor", dnnl_memory_desc_destroy, dnnl_memory_desc_clone, layout);
}

Layout layout_of(const Operand& operand, const cases::Problem& /*problem*/) {
  const auto& tensor = operand.tensor;
  const auto with = [&](auto create, auto arrangement) {
    return make("describing a tensor", dnnl_memory_desc_destroy, create,
                static_cast<int>(tensor.dims.size()), tensor.dims.data(), type_named(tensor.type),
                arrangement);
  };
  if (const auto strides = strides_of(tensor); !strides.empty())
    return with(dnnl_memory_desc_create_with_strides, strides.data());
  if (unnamed_blocking(tensor) && dnnl_memory_desc_create_with_string_tag != nullptr)
    return with(dnnl_memory_desc_create_with_string_tag, tensor.tag.c_str());
  const int tag =
      enumerator("format_tag_t", tensor.tag == "any" ? "format_tag_any" : tensor.tag, "layout");
  return with(dnnl_memory_desc_create_with_tag, static_cast<dnnl_format_tag_t>(tag));
}

std::optional<Addressing> addressing_of(const Layout& layout) {
  const auto ask = [&](dnnl_query_t query, auto answer) {
    check(dnnl_memory_desc_query(layout.get(), query, static_cast<void*>(&answer)),
          "asking about a layout");
    return answer;
  };
  const auto list = [&](dnnl_query_t query, dnnl_query_t length) {
    const auto* sizes = *ask(query, static_cast<const dnnl_dims_t*>(nullptr));
    return cases::Dims(sizes, sizes + ask(length, 0));
  };
  if (ask(dnnl_query_format_kind, dnnl_format_kind_undef) != dnnl_blocked) return std::nullopt;
  Addressing addressing{list(dnnl_query_dims, dnnl_query_ndims_s32),
                        list(dnnl_query_padded_dims, dnnl_query_ndims_s32),
                        list(dnnl_query_strides, dnnl_query_ndims_s32)};
  const auto axes = list(dnnl_query_inner_idxs, dnnl_query_inner_nblks_s32);
  const auto sizes = list(dnnl_query_inner_blks, dnnl_query_inner_nblks_s32);
  for (std::size_t i = 0; i < axes.size(); ++i)
    addressing.blocks.push_back({static_cast<std::size_t>(axes[i]), sizes[i]});
  return addressing;
}

void adapt(Plan& plan) {
  if (plan.problem.kind == "rnn") return;
  auto* attributes = plan.attributes.get();
  for (const auto& [operand, mask, value] : plan.problem.scales)
    check(dnnl_primitive_attr_set_scales_mask(attributes, number_of(operand), mask),
          "setting scales");
  for (const auto& [operand, mask, value] : plan.problem.zero_points) {
    check(dnnl_primitive_attr_set_zero_points_mask(attributes, number_of(operand), mask),
          "setting zero points");
  }
}

dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  const auto& post_op = plan.problem.post_ops[index];
  const auto& [name, alpha, beta, operand, window] = post_op;
  if (name == "sum")
    return dnnl_post_ops_append_sum(post_ops, alpha, static_cast<int>(beta), dnnl_data_type_undef);
  if (name == "prelu") return dnnl_post_ops_append_prelu(post_ops, mask_of(operand));
  if (name == "dw") {
    return dnnl_post_ops_append_dw(post_ops, type_named(plan.problem.weights.type),
                                   plan["dw:bias"] != nullptr ? dnnl_f32 : dnnl_data_type_undef,
                                   type_named(operand.type), window.kernel[0], window.strides[0],
                                   window.pad_before[0]);
  }
  if (!operand.present())
    return dnnl_post_ops_append_eltwise(post_ops, algorithm_named(name), alpha, beta);
  return dnnl_post_ops_append_binary(post_ops, algorithm_named(name),
                                     plan[post_op_operand(post_op, index)]);
}

// Backward functions take the hint too.
template <class... Parameters, class... Arguments>
Description create(const Plan& plan,
                   dnnl_status_t (*function)(dnnl_primitive_desc_t*, dnnl_engine_t, Parameters...),
                   const Arguments&... arguments) {
  if constexpr (sizeof...(Parameters) == sizeof...(Arguments) + 2) {
    return make_description(function, engine(), arguments..., plan.hint.get(),
                            plan.attributes.get());
  } else {
    return make_description(function, engine(), arguments..., plan.attributes.get());
  }
}

Description create(const Plan& /*plan*/, Absent function, const auto&... /*arguments*/) {
  function.refuse();
}

template <auto forward, auto data, auto weights>
Description convolution(const Plan& p) {
  const auto& window = p.problem.window;
  const auto with = [&](auto function, auto... arguments) {
    return create(p, function, arguments..., window.strides.data(), window.dilation.data(),
                  window.pad_before.data(), window.pad_after.data());
  };
  return describe_weighted(p, with, forward, data, weights, p.algorithm());
}

inline Description inner_product(const Plan& p) {
  return describe_weighted(
      p, [&](auto... arguments) { return create(p, arguments...); },
      dnnl_inner_product_forward_primitive_desc_create,
      dnnl_inner_product_backward_data_primitive_desc_create,
      dnnl_inner_product_backward_weights_primitive_desc_create);
}

inline Description matmul(const Plan& p) {
  return create(p, dnnl_matmul_primitive_desc_create, p["src"], p["weights"], p["bias"], p["dst"]);
}

inline Description recurrent(const Plan& p) {
  const auto with_plan = [&](auto... arguments) { return create(p, arguments...); };
  const auto cell = [&](auto forward, auto backward, const auto& before, const auto& after) {
    return describe_cell(p, with_plan, forward, backward, before, after, "src", "src_iter",
                         "weights", "weights_iter", "bias", "dst", "dst_iter");
  };
  const auto& name = p.problem.algorithm;
  const std::tuple direction(p.direction());
  const std::tuple no_flags(0U);
  if (name == "vanilla_lstm") {
    return describe_cell(p, with_plan, dnnl_lstm_forward_primitive_desc_create,
                         dnnl_lstm_backward_primitive_desc_create, direction, no_flags, "src",
                         "src_iter", "src_iter_c", "weights", "weights_iter", "weights_peephole",
                         "weights_projection", "bias", "dst", "dst_iter", "dst_iter_c");
  }
  if (name == "vanilla_gru")
    return cell(dnnl_gru_forward_primitive_desc_create, dnnl_gru_backward_primitive_desc_create,
                direction, no_flags);
  if (name == "lbr_gru") {
    return cell(dnnl_lbr_gru_forward_primitive_desc_create,
                dnnl_lbr_gru_backward_primitive_desc_create, direction, no_flags);
  }
  return cell(dnnl_vanilla_rnn_forward_primitive_desc_create,
              dnnl_vanilla_rnn_backward_primitive_desc_create,
              std::tuple(algorithm_named(p.problem.recurrence.activation), p.direction()),
              std::tuple(0U, p.problem.alpha, 0.F));
}

inline Description pooling(const Plan& p) {
  const auto& window = p.problem.window;
  const auto with = [&](auto function, auto... first) {
    return create(p, function, first..., p.algorithm(), p.flowing("src"), p.flowing("dst"),
                  window.strides.data(), window.kernel.data(), window.dilation.data(),
                  window.pad_before.data(), window.pad_after.data());
  };
  return p.problem.backward() ? with(dnnl_pooling_backward_primitive_desc_create)
                              : with(dnnl_pooling_forward_primitive_desc_create, p.propagation());
}

inline Description resampling(const Plan& p) {
  const auto with = [&](auto function, auto... first) {
    return create(p, function, first..., p.algorithm(), nullptr, p.flowing("src"),
                  p.flowing("dst"));
  };
  return p.problem.backward()
             ? with(dnnl_resampling_backward_primitive_desc_create)
             : with(dnnl_resampling_forward_primitive_desc_create, p.propagation());
}

// For those whose backward function takes one of the forward tensors after the two gradients.
Description with_data(const Plan& p, auto forward, auto backward, dnnl_alg_kind_t algorithm,
                      auto... last) {
  if (!p.problem.backward())
    return create(p, forward, p.propagation(), algorithm, p["src"], p["dst"], last...);
  return create(p, backward, algorithm, p["diff_src"], p["diff_dst"],
                p["src"] != nullptr ? p["src"] : p["dst"], last...);
}

// Only the library itself can say whether it knows an algorithm that no header has.
inline bool knows_softmax(dnnl_alg_kind_t algorithm) {
  const auto row = layout_of({.tensor = plain({2}, "f32")}, {});
  dnnl_primitive_desc_t description = nullptr;
  const auto status = dnnl_softmax_forward_primitive_desc_create(
      &description, engine(), dnnl_forward_inference, algorithm, row.get(), row.get(), 0, nullptr);
  if (status == dnnl_success) dnnl_primitive_desc_destroy(description);
  return status != dnnl_invalid_arguments;
}

inline Description softmax(const Plan& p) {
  auto algorithm = p.algorithm();
  if (p.problem.algorithm == cases::softmax_inf_as_zero) {
    constexpr auto own = static_cast<dnnl_alg_kind_t>(cases::softmax_inf_as_zero_number);
    static const bool is_known = knows_softmax(own);
    if (is_known) algorithm = own;
  }
  return with_data(p, dnnl_softmax_forward_primitive_desc_create,
                   dnnl_softmax_backward_primitive_desc_create, algorithm, p.problem.axis);
}

inline Description eltwise(const Plan& p) {
  return with_data(p, dnnl_eltwise_forward_primitive_desc_create,
                   dnnl_eltwise_backward_primitive_desc_create, p.algorithm(), p.problem.alpha,
                   p.problem.beta);
}

inline Description local_response(const Plan& p) {
  return with_data(p, dnnl_lrn_forward_primitive_desc_create,
                   dnnl_lrn_backward_primitive_desc_create, p.algorithm(), p.problem.group,
                   p.problem.alpha, p.problem.beta, p.problem.epsilon);
}

Description normalization(const Plan& p, auto forward, auto backward, auto... own) {
  const auto with = [&](auto function, auto... layouts) {
    return create(p, function, p.propagation(), layouts..., own..., p.problem.epsilon,
                  p.normalization_flags());
  };
  return p.problem.backward() ? with(backward, p["diff_src"], p["diff_dst"], p["src"])
                              : with(forward, p["src"], p["dst"]);
}

inline Description batch_normalization(const Plan& p) {
  return normalization(p, dnnl_batch_normalization_forward_primitive_desc_create,
                       dnnl_batch_normalization_backward_primitive_desc_create);
}

inline Description layer_normalization(const Plan& p) {
  return normalization(p, dnnl_layer_normalization_forward_primitive_desc_create,
                       dnnl_layer_normalization_backward_primitive_desc_create, p["variance"]);
}

inline Description group_normalization(const Plan& p) {
  return normalization(p, ::dnnl_group_normalization_forward_primitive_desc_create,
                       ::dnnl_group_normalization_backward_primitive_desc_create, p.problem.group);
}

inline Description shuffle(const Plan& p) {
  const auto with = [&](auto function, auto... first) {
    return create(p, function, first..., p.flowing("src"), p.flowing("dst"), p.problem.axis,
                  p.problem.group);
  };
  return p.problem.backward() ? with(dnnl_shuffle_backward_primitive_desc_create)
                              : with(dnnl_shuffle_forward_primitive_desc_create, p.propagation());
}

inline Description prelu(const Plan& p) {
  if (!p.problem.backward())
    return create(p, dnnl_prelu_forward_primitive_desc_create, p.propagation(), p["src"],
                  p["weights"], p["dst"]);
  return create(p, dnnl_prelu_backward_primitive_desc_create, p["src"], p["weights"], p["diff_src"],
                p["diff_weights"], p["diff_dst"]);
}

inline Description binary(const Plan& p) {
  return create(p, dnnl_binary_primitive_desc_create, p.algorithm(), p["src"], p["src1"], p["dst"]);
}

inline Description reduction(const Plan& p) {
  return create(p, dnnl_reduction_primitive_desc_create, p.algorithm(), p["src"], p["dst"],
                p.problem.alpha, p.problem.epsilon);
}

inline Description sum(const Plan& p) {
  const auto parts = p.parts();
  return create(p, dnnl_sum_primitive_desc_create, p["dst"], static_cast<int>(parts.size()),
                p.problem.addend_scales.data(), parts.data());
}

inline Description concat(const Plan& p) {
  const auto parts = p.parts();
  return create(p, dnnl_concat_primitive_desc_create, p["dst"], static_cast<int>(parts.size()),
                p.problem.axis, parts.data());
}

inline const Describers& describers() {
  static const Describers all{
      {"binary", binary},
      {"bnorm", batch_normalization},
      {"concat", concat},
      {"conv", convolution<dnnl_convolution_forward_primitive_desc_create,
                           dnnl_convolution_backward_data_primitive_desc_create,
                           dnnl_convolution_backward_weights_primitive_desc_create>},
      {"deconv", convolution<dnnl_deconvolution_forward_primitive_desc_create,
                             dnnl_deconvolution_backward_data_primitive_desc_create,
                             dnnl_deconvolution_backward_weights_primitive_desc_create>},
      {"eltwise", eltwise},
      {"gnorm", group_normalization},
      {"ip", inner_product},
      {"lnorm", layer_normalization},
      {"lrn", local_response},
      {"matmul", matmul},
      {"pool", pooling},
      {"prelu", prelu},
      {"reduction", reduction},
      {"resampling", resampling},
      {"rnn", recurrent},
      {"shuffle", shuffle},
      {"softmax", softmax},
      {"sum", sum}};
  return all;
}

}  // namespace upgate::kernels::era
