#pragma once
#include <tuple>

#include "kernels/api/era.hpp"
#include "kernels/attributes.hpp"

// Helpers for calling oneDNN, which kernels/primitives and the older eras share.
namespace upgate::kernels::era {

// The number of the DNNL_ARG_ macro for an operand's name. Only 1.0 and later define this.
int number_of(std::string name);

template <class Create, class... Arguments>
Description make_description(Create create, const Arguments&... arguments) {
  return make("creating the primitive", dnnl_primitive_desc_destroy, create, arguments...);
}

Description create(const Plan& /*plan*/, Absent function, const auto&... /*arguments*/) {
  function.refuse();
}

#if UPGATE_ERA == 3
// Calls a dnnl_*_primitive_desc_create function with the engine, the arguments and the attributes.
// A backward function gets the hint too.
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

// For a backward function that takes one of the forward tensors after the two gradients.
Description with_data(const Plan& p, auto forward, auto backward, dnnl_alg_kind_t algorithm,
                      auto... last) {
  if (!p.problem.backward())
    return create(p, forward, p.propagation(), algorithm, p["src"], p["dst"], last...);
  return create(p, backward, algorithm, p["diff_src"], p["diff_dst"],
                p["src"] != nullptr ? p["src"] : p["dst"], last...);
}

Description normalization(const Plan& p, auto forward, auto backward, auto... own) {
  const auto with = [&](auto function, auto... layouts) {
    return create(p, function, p.propagation(), layouts..., own..., p.problem.epsilon,
                  p.normalization_flags());
  };
  return p.problem.backward() ? with(backward, p["diff_src"], p["diff_dst"], p["src"])
                              : with(forward, p["src"], p["dst"]);
}
#else
inline Description describe_operation(const Plan& plan, const void* operation);

// Calls a dnnl_*_desc_init function with the arguments, and describes the operation. Some 0.x
// functions take a kind of padding as their last argument. There is only one kind.
template <class Operation, class... Parameters, class... Arguments>
Description create(const Plan& plan, dnnl_status_t (*initialise)(Operation*, Parameters...),
                   const Arguments&... arguments) {
  Operation operation{};
  if constexpr (sizeof...(Parameters) > sizeof...(Arguments)) {
    check(initialise(&operation, arguments..., {}), "creating the primitive");
  } else {
    check(initialise(&operation, arguments...), "creating the primitive");
  }
  return describe_operation(plan, &operation);
}
#endif

// For a forward and a backward function that differ only in the forward one's kind of propagation.
Description either_way(const Plan& p, auto forward, auto backward, const auto&... arguments) {
  return p.problem.backward() ? create(p, backward, arguments...)
                              : create(p, forward, p.propagation(), arguments...);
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

// For convolution and deconvolution. `dilation` is there if the functions take it.
Description windowed(const Plan& p, auto forward, auto data, auto weights,
                     const auto&... dilation) {
  const auto& window = p.problem.window;
  const auto with = [&](auto function, auto... arguments) {
    return create(p, function, arguments..., Sizes(window.strides), dilation...,
                  Sizes(window.pad_before), Sizes(window.pad_after));
  };
  return describe_weighted(p, with, forward, data, weights, p.algorithm());
}

Description pooled(const Plan& p, auto forward, auto backward, const auto&... dilation) {
  const auto& window = p.problem.window;
  return either_way(p, forward, backward, p.algorithm(), p.flowing("src"), p.flowing("dst"),
                    Sizes(window.strides), Sizes(window.kernel), dilation...,
                    Sizes(window.pad_before), Sizes(window.pad_after));
}

// An RNN's functions take the named layouts. The backward function then takes their gradients'.
Description describe_rnn(const Plan& plan, auto forward, auto backward, const auto& before,
                         const auto& after, auto... names) {
  const auto with = [&](auto function, const auto& layouts) {
    return std::apply(
        [&](auto... arguments) { return create(plan, function, plan.propagation(), arguments...); },
        std::tuple_cat(before, layouts, after));
  };
  if (!plan.problem.backward()) return with(forward, std::tuple(plan[names]...));
  return with(backward, std::tuple(plan[names]..., plan[std::string("diff_") + names]...));
}

// For a cell with one state.
Description describe_cell(const Plan& p, auto forward, auto backward, const auto& before,
                          const auto& after) {
  return describe_rnn(p, forward, backward, before, after, "src", "src_iter", "weights",
                      "weights_iter", "bias", "dst", "dst_iter");
}

Description describe_gru(const Plan& p, auto forward, auto backward) {
  return describe_cell(p, forward, backward, std::tuple(p.direction()), std::tuple(p.rnn_flags()));
}

Description describe_augru(const Plan& p, auto forward, auto backward) {
  return describe_rnn(p, forward, backward, std::tuple(p.direction()), std::tuple(p.rnn_flags()),
                      "src", "src_iter", "augru_attention", "weights", "weights_iter", "bias",
                      "dst", "dst_iter");
}

Description describe_lstm(const Plan& p, auto forward, auto backward, auto... more_weights) {
  return describe_rnn(p, forward, backward, std::tuple(p.direction()), std::tuple(p.rnn_flags()),
                      "src", "src_iter", "src_iter_c", "weights", "weights_iter", more_weights...,
                      "bias", "dst", "dst_iter", "dst_iter_c");
}

}  // namespace upgate::kernels::era
