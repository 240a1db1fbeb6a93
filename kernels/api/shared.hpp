#pragma once
#include <map>
#include <tuple>

#include "kernels/api/era.hpp"

// What all eras do alike.
UPGATE_MAY_LACK(primitive_attr_set_rnn_data_qparams)
UPGATE_MAY_LACK(primitive_attr_set_rnn_weights_qparams)
UPGATE_MAY_LACK(primitive_attr_set_rnn_weights_projection_qparams)

namespace upgate::kernels::era {

using Describers = std::map<std::string, Description (*)(const Plan&)>;

// Of all that the era has but the reorder.
inline const Describers& describers();

bool has_primitive(const std::string& kind) {
  return kind == "reorder" || describers().contains(kind);
}

Description describe(const Plan& plan) {
  const auto& kind = plan.problem.kind;
  if (kind == "reorder") return describe_reorder(plan["src"], plan["dst"], plan.attributes);
  return describers().at(kind)(plan);
}

template <class Create, class... Arguments>
Description make_description(Create create, const Arguments&... arguments) {
  return make("creating the primitive", dnnl_primitive_desc_destroy, create, arguments...);
}

// Any order of dimensions is a set of strides, whether or not this version has a name for it.
// Empty for "any" and for blocked layouts.
inline cases::Dims strides_of(const cases::Tensor& tensor) {
  if (!tensor.strides.empty() || tensor.tag.find_first_not_of("abcdefghijkl") != std::string::npos)
    return tensor.strides;
  cases::Dims strides(tensor.dims.size());
  std::int64_t stride = 1;
  for (auto letter = tensor.tag.rbegin(); letter != tensor.tag.rend(); ++letter) {
    strides.at(*letter - 'a') = stride;
    stride *= tensor.dims[*letter - 'a'];
  }
  return strides;
}

// The axes along which a PReLU's slopes vary.
inline int mask_of(const cases::Tensor& tensor) {
  return ~broadcast_axes(tensor.dims) & ((1 << tensor.dims.size()) - 1);
}

Attributes recurrent_attributes(const cases::Problem& problem) {
  auto attributes =
      make("creating attributes", dnnl_primitive_attr_destroy, dnnl_primitive_attr_create);
  if (problem.scales.empty()) return attributes;
  constexpr auto action = "setting an RNN's scales";
  check(
      ::dnnl_primitive_attr_set_rnn_data_qparams(attributes.get(), rnn_data_scale, rnn_data_shift),
      action);
  const auto scales = rnn_weights_scales(problem, false);
  check(
      ::dnnl_primitive_attr_set_rnn_weights_qparams(
          attributes.get(), static_cast<int>(scales.size()), problem.scales[0].mask, scales.data()),
      action);
  if (!problem.recurrence.projection) return attributes;
  check(::dnnl_primitive_attr_set_rnn_weights_projection_qparams(
            attributes.get(), 1, 0, rnn_weights_scales(problem, true).data()),
        action);
  return attributes;
}

// A primitive with weights has a function for each direction.
Description describe_weighted(const Plan& p, const auto& create, auto forward, auto data,
                              auto weights, auto... algorithm) {
  if (p.problem.data_gradient)
    return create(data, algorithm..., p["diff_src"], p["weights"], p["diff_dst"]);
  if (p.problem.weights_gradient)
    return create(weights, algorithm..., p["src"], p["diff_weights"], p["diff_bias"],
                  p["diff_dst"]);
  return create(forward, p.propagation(), algorithm..., p["src"], p["weights"], p["bias"],
                p.convolved());
}

// An RNN's functions take the named layouts and, backwards, those of their gradients.
template <class Create, class Forward, class Backward, class... Names>
Description describe_cell(const Plan& plan, Create create, Forward forward, Backward backward,
                          const auto& before, const auto& after, Names... names) {
  const auto with = [&](auto function, const auto& layouts) {
    return std::apply(
        create, std::tuple_cat(std::tuple(function, plan.propagation()), before, layouts, after));
  };
  if (!plan.problem.backward()) return with(forward, std::tuple(plan[names]...));
  return with(backward, std::tuple(plan[names]..., plan[std::string("diff_") + names]...));
}

}  // namespace upgate::kernels::era
