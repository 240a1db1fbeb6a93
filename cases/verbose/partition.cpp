#include "cases/verbose/partition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/shapes.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

namespace upgate::cases::verbose {
namespace {

// A logical tensor is logged as in0_f32:ID:strided:PROPERTY:2x3x4x5:60s20s5s1.
struct Port {
  Dims dims, strides;
  std::string type;

  // An axis of size 1 may stand anywhere, so the plain order is taken where it fits.
  [[nodiscard]] std::string tag() const {
    std::string tag = "abcd";
    std::ranges::stable_sort(tag, std::greater{}, [&](char axis) { return strides[axis - 'a']; });
    return same_layout(tag, "abcd", dims) ? "abx" : tag;
  }
  [[nodiscard]] bool is_dense() const {
    return has_no_gaps({.tag = expand_tag(tag(), 4), .strides = dims_text({strides})}, dims);
  }
};

// Grouped heads have two axes, which become one. A scalar gets no dimensions.
Port read_port(const std::string& text) {
  const auto parts = util::split(text.substr(text.find('_') + 1), ':');
  Port port{.type = parts[0]};
  if (parts.size() != 6 || !util::contains(parts[4], "x")) return port;
  port.dims = parse_dims_list(parts[4]).front();
  check_size(port.dims);
  port.strides = util::map(util::split(parts[5], 's'), [](auto& stride) {
    return util::parse_number<std::int64_t>(stride).value_or(0);
  });
  port.strides.resize(port.dims.size());
  if (port.dims.size() == 5) {
    port.strides.erase(port.strides.begin() + (port.dims[2] == 1 ? 2 : 1));
    port.dims[1] *= port.dims[2];
    port.dims.erase(port.dims.begin() + 2);
  }
  if (product(port.dims) == 1) port.dims.clear();
  return port;
}

// The log does not say whether the first matmul transposes the keys, as it usually does.
Port transposed_keys(Port keys, const Port& queries, const Port& values) {
  if (keys.dims[3] != queries.dims[3] || keys.dims[2] != values.dims[2] ||
      (keys.dims[2] == keys.dims[3] && keys.strides[3] != 1))
    return keys;
  std::swap(keys.dims[2], keys.dims[3]);
  std::swap(keys.strides[2], keys.strides[3]);
  return keys;
}

// Its user names a partition's operations, so only its inputs show the mask. Beside the scale, a
// causal mask has the scalar -inf. If it is aligned at the bottom right, it also has two lengths.
std::optional<Attention> read_attention(const std::string& ports) {
  auto tensors = util::map(util::words(ports), read_port);
  const auto scalars = std::erase_if(tensors, [](auto& port) { return port.dims.empty(); });
  const bool has_buffer = tensors.size() == 5;
  if ((tensors.size() != 4 && !has_buffer) || scalars == 3 || scalars > (has_buffer ? 1U : 4U) ||
      std::ranges::any_of(tensors, [](auto& port) { return port.dims.size() != 4; }))
    return std::nullopt;
  const auto &queries = tensors[0], &values = tensors.end()[-2], &result = tensors.back();
  const auto keys = transposed_keys(tensors[1], queries, values);
  const auto& buffer = tensors[2];
  const auto* mask = scalars == 4          ? "causal_bottom_right"
                     : scalars == 2        ? "causal_top_left"
                     : !has_buffer         ? "none"
                     : buffer.dims[1] != 1 ? "buffer"
                     : buffer.dims[2] != 1 ? "buffer_2d"
                                           : "buffer_1d";
  Attention attention{parse_case(fmt::format(
      "--sdpa --dt={}:{}:{}:{} --qtag={} --ktag={} --vtag={} --dtag={} --mask={} --mdt={} {}",
      queries.type, keys.type, values.type, result.type, queries.tag(), keys.tag(), values.tag(),
      result.tag(), mask, has_buffer ? buffer.type : "f32",
      dims_text({queries.dims, keys.dims, values.dims})))};
  const auto& problem = attention.replay.problem;
  if (problem.destination.dims != result.dims) return std::nullopt;
  if (has_buffer && problem.bias.dims != buffer.dims)
    attention.notes.emplace_back("in --sdpa, one mask serves the whole batch");
  if (!std::ranges::all_of(tensors, &Port::is_dense))
    attention.notes.emplace_back("in --sdpa, tensors are dense where the log has strides");
  return attention;
}

}  // namespace

// Every matrix inside attention has its rows and its columns from four sizes.
bool Attention::may_contain(std::string_view columns) const {
  const auto parts = util::split(columns, ',');
  if (parts.size() < 2 || !util::is_listed(parts[1], "matmul softmax binary eltwise reorder"))
    return false;
  const auto& problem = replay.problem;
  const auto& keys = problem.weights.dims;
  const auto sizes =
      fmt::format("1 {} {} {} {}", problem.sources[0].dims[2], keys[2], keys[3], problem.channels);
  return std::ranges::all_of(util::split(parts.back(), ':'), [&](const std::string& shape) {
    const auto dims = util::split(shape, 'x');
    return util::is_listed(dims.back(), sizes) &&
           (dims.size() == 1 || util::is_listed(dims.end()[-2], sizes));
  });
}

std::optional<Attention> logged_attention(std::string_view columns) try {
  const auto parts = util::split(columns, ',');
  if (parts.size() < 7 || parts[2] != "sdp" || parts[6] != "fpm:strict") return std::nullopt;
  return read_attention(parts[5]);
} catch (const util::InputError&) {
  return std::nullopt;
}

std::string partition_kernel(std::string_view line) {
  const auto parts = util::split(line, ',');
  const auto backend = std::ranges::find(parts, "dnnl_backend");
  if (backend == parts.end() || backend == parts.begin() || !backend[-1].ends_with("_t")) return {};
  return backend[-1];
}

}  // namespace upgate::cases::verbose
