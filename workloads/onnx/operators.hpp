#pragma once
#include <optional>
#include <stdexcept>
#include <string>

#include "workloads/onnx/graph.hpp"

// Writes single operators as cases. Everything here throws SkippedOperator.
namespace upgate::workloads::graph {

// upgate does not replay the operator. The message says why, and holds no shapes.
struct SkippedOperator : std::runtime_error {
  explicit SkippedOperator(const std::string& reason,
                           core::SkipKind skip_kind = core::SkipKind::cpu_work)
      : std::runtime_error(reason), kind(skip_kind) {}
  core::SkipKind kind;
};

// The node's case. `tag` is the layout of its inputs and its output: "abx" or "axb".
[[nodiscard]] std::string line_of(const Graph& graph, const Node& node, const std::string& tag);

// The node as a post-op, such as "clip:0:6"; empty if the node is no eltwise operator.
[[nodiscard]] std::optional<std::string> eltwise_of(const Graph& graph, const Node& node);

[[nodiscard]] const cases::Dims& dims_of(const Value& value);
// Adds leading 1s up to `rank`, as ONNX broadcasts.
[[nodiscard]] cases::Dims padded(cases::Dims dims, std::size_t rank);
// "ih56oh28kh3sh2ph1dh0iw..." for a convolution or a pooling.
[[nodiscard]] std::string window_of(const Graph& graph, const Node& node,
                                    const cases::Dims& kernel);

}  // namespace upgate::workloads::graph
