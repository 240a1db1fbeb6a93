#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/workload.hpp"

// An ONNX model with fixed shapes, free of the ONNX library.
namespace upgate::workloads::graph {

using Numbers = std::vector<double>;
// The elements of larger tensors are not tracked. This is enough for any shape or scalar.
inline constexpr std::int64_t most_known_elements = 64;

struct Value {
  std::optional<cases::Dims> dims;  // within the limits of a case
  std::string type;                 // oneDNN's name if it has one, else ONNX's
  bool is_constant = false;         // a framework computes it before the model runs
  std::optional<Numbers> elements;
};

struct Node {
  std::string op, name;
  Strings inputs, outputs;                 // there is at least one output
  std::map<std::string, Numbers> numbers;  // attributes
  std::map<std::string, std::string> texts;

  [[nodiscard]] bool is_one_of(std::string_view ops) const;
  [[nodiscard]] double number(const std::string& attribute, double usual,
                              std::size_t index = 0) const;
  [[nodiscard]] std::int64_t integer(const std::string& attribute, std::int64_t usual,
                                     std::size_t index = 0) const;
  [[nodiscard]] std::string text(const std::string& attribute) const;
};

struct Graph {
  std::int64_t opset = 0;
  std::vector<Node> nodes;  // each comes after the nodes whose outputs it reads
  std::map<std::string, Value> values;
  std::set<std::string> outputs;

  // For an absent name or input, these return a value of which nothing is known.
  [[nodiscard]] const Value& value(const std::string& name) const;
  [[nodiscard]] const Value& input(const Node& node, std::size_t index) const;
  [[nodiscard]] const Value& output(const Node& node) const { return value(node.outputs[0]); }
  // For each value, the places of the nodes that read it, each once.
  [[nodiscard]] std::map<std::string, std::vector<std::size_t>> readers() const;
};

// Clamps the number, since ONNX writes "to the end" as the largest integer.
[[nodiscard]] std::int64_t whole(double number);

// The elements of the node's output, whose dimensions are known, if they follow from shapes and
// constants. Exporters compute shapes in the graph, which the library's inference does not follow.
[[nodiscard]] std::optional<Numbers> evaluate(const Graph& graph, const Node& node);

// Puts together the operators that exporters take apart: layer normalisation, GELU and swish.
void recognise_composites(Graph& graph);

[[nodiscard]] core::Workload workload_of(const Graph& graph);

}  // namespace upgate::workloads::graph
