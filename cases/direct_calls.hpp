#pragma once
#include <algorithm>

#include "cases/problem.hpp"

// The arguments of the calls that have no primitive descriptor. The worker and the programs of bug
// reports make the same calls from these, so this file uses the standard library only.
namespace upgate::cases {

// The library names no kernel for these calls, so a replay and a log both give these names.
inline constexpr auto gemm_implementation = "gemm_api", brgemm_implementation = "ukernel";

struct GemmMatrix {
  char transposition = 'N';
  std::int64_t leading = 0;  // the distance between rows, or between columns if it is transposed
  int offset = 0;            // only for integers
};

struct GemmCall {
  GemmMatrix a, b, c;
  float alpha = 1, beta = 0;
};

[[nodiscard]] inline GemmCall gemm_call(const Problem& problem) {
  const auto matrix = [&](const Tensor& tensor, const char* operand) {
    const auto strides = strides_of(tensor);
    // With a single row or column, both strides may be 1.
    const bool is_transposed =
        &tensor != &problem.destination &&
        (strides[1] != 1 || (strides[0] == 1 && (tensor.tag == "ba" || tensor.dims[1] > 1)));
    const auto zero = std::ranges::find(problem.zero_points, operand, &Quantisation::operand);
    return GemmMatrix{is_transposed ? 'T' : 'N',
                      std::max(strides[is_transposed ? 1 : 0], tensor.dims[is_transposed ? 0 : 1]),
                      zero == problem.zero_points.end() ? 0 : static_cast<int>(zero->value)};
  };
  return {matrix(problem.sources[0], "src"), matrix(problem.weights, "weights"),
          matrix(problem.destination, "dst"), problem.scales.empty() ? 1 : problem.scales[0].value,
          problem.post_ops.empty() ? 0 : problem.post_ops[0].alpha};
}

// The type of a BRGeMM's sums.
[[nodiscard]] inline std::string accumulator_type(const Problem& problem) {
  return problem.weights.type == "s8" || problem.weights.type == "u8" ? "s32" : "f32";
}

// Whether a BRGeMM turns its sums into another matrix, by dnnl_brgemm_execute_postops.
[[nodiscard]] inline bool has_epilogue(const Problem& problem) {
  return problem.destination.type != accumulator_type(problem) || !problem.scales.empty() ||
         !problem.post_ops.empty();
}

// One operation of a graph. Tensors go by name. Those that are no operands lie between operations.
struct GraphOperation {
  std::string kind;  // as in dnnl_graph_op_kind_t, such as "matmul"
  std::vector<std::string> inputs;
  std::string output;
  std::string type;       // of the output; empty for that of the scores
  std::int64_t axis = 0;  // 0 if the operation has none
};

// Attention as oneDNN's documentation spells it. Every tensor between operations has the shape of
// the scores.
[[nodiscard]] inline std::vector<GraphOperation> attention_graph(const Problem& problem) {
  std::vector<GraphOperation> graph{
      {"matmul", {"src", "weights"}, "scores"},
      {problem.flags == "D" ? "divide" : "multiply", {"scores", "scale"}, "scaled"}};
  if (problem.algorithm == "buffer") graph.push_back({"add", {"scaled", "bias"}, "masked"});
  if (problem.algorithm.starts_with("causal")) {
    graph.push_back({"gen_index", {"scaled"}, "rows", "s32", -2});
    if (problem.algorithm == "causal_bottom_right") {
      graph.push_back({"add", {"rows", "src2"}, "lowered", "s32"});
      graph.push_back({"subtract", {"lowered", "src3"}, "last_keys", "s32"});
    }
    const auto last_keys = graph.back().output;
    graph.push_back({"gen_index", {"scaled"}, "columns", "s32", -1});
    graph.push_back({"greater_equal", {last_keys, "columns"}, "visible", "boolean"});
    graph.push_back({"select", {"visible", "scaled", "shift"}, "masked"});
  }
  graph.push_back({"softmax", {graph.back().output}, "shares", problem.sources[1].type, -1});
  graph.push_back({"matmul", {"shares", "src1"}, "dst"});
  return graph;
}

// An operand of attention as the graph takes it. With grouped heads, the axis of the heads is
// split in two: the heads of the keys, and the heads of the queries that share one of those.
[[nodiscard]] inline Tensor in_graph(const Problem& problem, Tensor tensor) {
  tensor.strides = strides_of(tensor);
  const auto heads = problem.sources[0].dims[1];
  const auto shared = heads / problem.weights.dims[1];
  if (shared == 1 || tensor.dims.size() == 1) return tensor;
  const auto inner = tensor.dims[1] == heads ? shared : 1;
  tensor.dims.insert(tensor.dims.begin() + 2, inner);
  tensor.strides.insert(tensor.strides.begin() + 2, std::int64_t{tensor.strides[1]});
  tensor.dims[1] /= inner;
  tensor.strides[1] *= inner;
  return tensor;
}

[[nodiscard]] inline Tensor scores_of(const Problem& problem) {
  Tensor scores{problem.sources[0].dims, "f32", "abcd"};
  scores.dims[3] = problem.weights.dims[3];
  return in_graph(problem, scores);
}

}  // namespace upgate::cases
