#include "workloads/onnx/graph.hpp"

#include <algorithm>
#include <cmath>

#include "util/text.hpp"

namespace upgate::workloads::graph {

bool Node::is_one_of(std::string_view ops) const { return util::is_listed(op, ops); }

double Node::number(const std::string& attribute, double usual, std::size_t index) const {
  const auto found = numbers.find(attribute);
  return found == numbers.end() || index >= found->second.size() ? usual : found->second[index];
}

std::int64_t Node::integer(const std::string& attribute, std::int64_t usual,
                           std::size_t index) const {
  return whole(number(attribute, static_cast<double>(usual), index));
}

std::string Node::text(const std::string& attribute) const {
  return util::value_or(texts, attribute);
}

const Value& Graph::value(const std::string& name) const {
  static const Value unknown;
  const auto found = values.find(name);
  return found == values.end() ? unknown : found->second;
}

const Value& Graph::input(const Node& node, std::size_t index) const {
  return value(index < node.inputs.size() ? node.inputs[index] : "");
}

std::map<std::string, std::vector<std::size_t>> Graph::readers() const {
  std::map<std::string, std::vector<std::size_t>> places;
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    // A node that reads only a shape does not keep a tensor from being fused away.
    if (output(nodes[place]).is_constant) continue;
    for (const auto& name : std::set(nodes[place].inputs.begin(), nodes[place].inputs.end()))
      places[name].push_back(place);
  }
  return places;
}

std::int64_t whole(double number) {
  constexpr double largest = 0x1p31 - 1;
  return std::isnan(number) ? 0 : static_cast<std::int64_t>(std::clamp(number, -largest, largest));
}

}  // namespace upgate::workloads::graph
