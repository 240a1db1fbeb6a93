#pragma once
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

// A case, spelled out for the worker. The worker is compiled with this file, so it uses the
// standard library only. Whatever oneDNN enumerates is held by name, without "dnnl_": the numbers
// move between releases.
namespace upgate::cases {

using Dims = std::vector<std::int64_t>;

[[nodiscard]] inline std::int64_t product(const Dims& dims) {
  return std::accumulate(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies{});
}

// The dimensions with a 1 wherever `mask` has no bit.
[[nodiscard]] inline Dims masked(Dims dims, int mask) {
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if ((mask & (1 << axis)) == 0) dims[axis] = 1;
  }
  return dims;
}

// The inverse of masked(): a bit for each dimension that is not 1.
[[nodiscard]] inline int mask_of(const Dims& dims) {
  int mask = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) mask |= dims[axis] == 1 ? 0 : 1 << axis;
  return mask;
}

// The softmax of oneDNN's own attention, from 3.8 on, which gives 0 for a row of -inf. The library
// takes its number, but no header names it.
inline constexpr auto softmax_inf_as_zero = "softmax_accurate_inf_as_zero";
inline constexpr int softmax_inf_as_zero_number = 4098;

struct Tensor {
  Dims dims;  // empty if the problem has no such tensor
  std::string type;
  std::string tag;  // "any", an order such as "acdb", or a named layout such as "aBcd16b"
  Dims strides;     // if not empty, they stand in for the tag

  [[nodiscard]] bool present() const { return !dims.empty(); }
  [[nodiscard]] bool is_any() const { return tag == "any" && strides.empty(); }
  auto fields() { return std::tie(dims, type, tag, strides); }
};

// Expresses any order of dimensions as strides, since a version may have no name for the order.
// Empty for "any" and for blocked layouts.
[[nodiscard]] inline Dims strides_of(const Tensor& tensor) {
  if (!tensor.strides.empty() || tensor.tag.find_first_not_of("abcdefghijkl") != std::string::npos)
    return tensor.strides;
  Dims strides(tensor.dims.size());
  std::int64_t stride = 1;
  for (auto letter = tensor.tag.rbegin(); letter != tensor.tag.rend(); ++letter) {
    strides.at(*letter - 'a') = stride;
    stride *= tensor.dims[*letter - 'a'];
  }
  return strides;
}

// One entry for each spatial dimension. A dilation of 0 is dense.
struct Window {
  Dims kernel, strides, dilation, pad_before, pad_after;

  auto fields() { return std::tie(kernel, strides, dilation, pad_before, pad_after); }
};

// A scale or a zero point, as oneDNN 3 defines them:
//   dst = post_ops(src_scale * wei_scale * result + bias) / dst_scale + dst_zero_point,
// where the result is computed on sources and weights less their zero points.
struct Quantisation {
  std::string operand;  // "src", "src1", "weights", "dst", or a concat's "part:0" and so on
  int mask = 0;         // the operand's dimensions along which it varies
  float value = 0;      // used only if the mask is 0
  std::string type;
  Dims groups;  // if set, how many elements of the last two axes share a value
  bool is_host_scalar = false;

  // Whether oneDNN 3.0 could take it.
  [[nodiscard]] bool is_basic() const {
    return (type == "f32" || type == "s32") && groups.empty() && !is_host_scalar;
  }
  auto fields() { return std::tie(operand, mask, value, type, groups, is_host_scalar); }
};

struct PostOp {
  std::string algorithm;  // "sum", "prelu", "dw", "eltwise_*" or "binary_*"
  float alpha = 0;        // a sum's scale
  float beta = 0;         // a sum's zero point
  Tensor operand;         // of a binary or a PReLU, or a depthwise convolution's output
  Window window;          // of a depthwise convolution

  auto fields() { return std::tie(algorithm, alpha, beta, operand, window); }
};

// What an RNN has beyond the layer's source and destination.
struct Recurrence {
  std::int64_t layers = 0, state_channels = 0, hidden_channels = 0, output_channels = 0;
  std::string direction, activation;
  bool peephole = false, projection = false;
  std::string state_type, cell_type, weights_type;  // the bias has `cell_type`
  std::string weights_tag;
  bool has_gaps = false;    // between the rows of the states
  bool overwrites = false;  // the gradients of the weights, and does not add to them

  auto fields() {
    return std::tie(layers, state_channels, hidden_channels, output_channels, direction, activation,
                    peephole, projection, state_type, cell_type, weights_type, weights_tag,
                    has_gaps, overwrites);
  }
};

// Masks of the axes whose sizes the library learns only at execution.
struct RunTimeAxes {
  int source = 0, weights = 0, destination = 0;

  auto fields() { return std::tie(source, weights, destination); }
};

// How the library may compute. Empty names are "strict".
struct Arithmetic {
  std::string fpmath;
  bool converts_integers = false;  // integer weights become floats before they are multiplied
  std::string accumulation;

  [[nodiscard]] bool is_strict() const { return fpmath.empty() && accumulation.empty(); }
  auto fields() { return std::tie(fpmath, converts_integers, accumulation); }
};

// The tensors are those of the forward pass, even in a problem that asks for their gradients.
struct Problem {
  std::string kind;  // benchdnn's driver: "conv", "matmul", ...
  bool training = false;
  bool data_gradient = false, weights_gradient = false;
  std::string algorithm;
  std::vector<Tensor> sources;
  Tensor weights, bias, destination;
  std::int64_t channels = 0;  // of the destination, for primitives with weights
  Window window;
  int axis = 0;
  std::int64_t group = 0;  // a count of groups, a group's size, or the size of LRN's window
  float alpha = 0, beta = 0, epsilon = 0;  // a norm's p is alpha, and LRN's k is epsilon
  // Of a normalisation: G global statistics, C scale, H shift, R ReLU, A addend and ReLU, M no
  // mean. Of attention: D if it divides by its scale.
  std::string flags;
  std::string statistics_tag, scale_type;  // of a layer normalisation; empty for "abx" and f32
  std::vector<float> addend_scales;
  bool in_place = false;
  std::vector<Quantisation> scales, zero_points;
  std::vector<PostOp> post_ops;
  Recurrence recurrence;
  Arithmetic arithmetic;
  RunTimeAxes run_time;
  Dims group_rows;                 // of a grouped matmul: the rows that each matrix of weights gets
  std::int64_t largest_group = 0;  // a hint for a grouped matmul; 0 for none
  std::string data;                // the inputs' values: empty, "large", "tiny" or "masked"
  int callers = 1;                 // the threads that call the library at once in a check
  int caller = 0;                  // set by the worker: each caller has other values

  [[nodiscard]] bool backward() const { return data_gradient || weights_gradient; }

  // How many products make one element of the destination; 0 without weights.
  [[nodiscard]] std::int64_t reduction_length() const {
    if (!weights.present()) return 0;
    return kind == "matmul" ? sources[0].dims.back() : product(weights.dims) / channels;
  }

  auto fields() {
    return std::tie(kind, training, data_gradient, weights_gradient, algorithm, sources, weights,
                    bias, destination, channels, window, axis, group, alpha, beta, epsilon, flags,
                    addend_scales, in_place, scales, zero_points, post_ops, recurrence,
                    statistics_tag, scale_type, arithmetic, run_time, group_rows, largest_group,
                    data, callers, caller);
  }
};

inline constexpr auto run_time_size = INT64_MIN;  // DNNL_RUNTIME_DIM_VAL

// The operand as the primitive is created for it; absent if none of its sizes comes at run time.
// A stride is unknown once it spans such a size.
[[nodiscard]] inline Tensor at_creation(const Problem& problem, const std::string& operand,
                                        Tensor tensor) {
  const auto& [source, weights, destination] = problem.run_time;
  const int mask = operand == "src"       ? source
                   : operand == "weights" ? weights
                   : operand == "dst"     ? destination
                   : operand == "bias"    ? destination & mask_of(tensor.dims)
                                          : 0;
  if (mask == 0) return {};
  const auto order = tensor.strides.empty() ? tensor.tag : "";
  tensor.strides = strides_of(tensor);
  bool spans_one = false;
  for (const char letter : std::string(order.rbegin(), order.rend())) {
    if (spans_one) tensor.strides[letter - 'a'] = run_time_size;
    spans_one = spans_one || (mask & (1 << (letter - 'a'))) != 0;
  }
  for (std::size_t axis = 0; axis < tensor.dims.size(); ++axis) {
    if ((mask & (1 << axis)) != 0) tensor.dims[axis] = run_time_size;
  }
  return tensor;
}

}  // namespace upgate::cases
