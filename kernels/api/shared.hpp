#pragma once
#include <tuple>

#include "kernels/api/era.hpp"
#include "kernels/attributes.hpp"

// Helpers that several eras share.
namespace upgate::kernels::era {

// The number of the DNNL_ARG_ macro for an operand's name. Only 1.0 and later define this.
int number_of(std::string name);

template <class Create, class... Arguments>
Description make_description(Create create, const Arguments&... arguments) {
  return make("creating the primitive", dnnl_primitive_desc_destroy, create, arguments...);
}

// Expresses any order of dimensions as strides, since a version may have no name for the order.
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

// A primitive with weights has three functions: forward, backward for data, and for weights.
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

// An RNN's functions take the named layouts. The backward function then takes their gradients'.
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
