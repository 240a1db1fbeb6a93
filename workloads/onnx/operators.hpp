#pragma once
#include <optional>
#include <string>

#include "workloads/onnx/graph.hpp"

// Single operators as cases. Everything here throws Unreplayable.
namespace upgate::workloads::graph {

// `tag` is the layout of its inputs and its output: "abx" or "axb".
[[nodiscard]] std::string line_of(const Graph& graph, const Node& node, const std::string& tag);

// As a post-op, such as "clip:0:6"; empty if the node is no eltwise operator.
[[nodiscard]] std::optional<std::string> eltwise_of(const Graph& graph, const Node& node);

[[nodiscard]] const cases::Dims& dims_of(const Value& value);
// With leading 1s up to `rank`, as ONNX broadcasts.
[[nodiscard]] cases::Dims padded(cases::Dims dims, std::size_t rank);
// "ih56oh28kh3sh2ph1dh0iw..." for a convolution or a pooling.
[[nodiscard]] std::string window_of(const Graph& graph, const Node& node,
                                    const cases::Dims& kernel);

}  // namespace upgate::workloads::graph
