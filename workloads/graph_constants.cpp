#include <algorithm>
#include <cmath>

#include "workloads/graph.hpp"

// The arithmetic on shapes that exporters leave in a graph.
namespace upgate::workloads::graph {
namespace {

// The place that a bound names in a list: negative ones count from its end.
std::int64_t place_of(double bound, std::int64_t size) {
  return std::clamp<std::int64_t>(whole(bound) + (bound < 0 ? size : 0), 0, size);
}

Numbers taken(const Numbers& from, std::int64_t first, std::int64_t step, std::int64_t count) {
  Numbers result;
  for (auto place = first; std::ssize(result) < count && place >= 0 && place < std::ssize(from);
       place += step)
    result.push_back(from[place]);
  return result;
}

std::optional<double> combine(const std::string& op, double a, double b, double c, bool is_real) {
  const std::map<std::string, double> results{{"Add", a + b},
                                              {"Sub", a - b},
                                              {"Mul", a * b},
                                              {"Div", is_real ? a / b : std::trunc(a / b)},
                                              {"Mod", a - b * std::floor(a / b)},
                                              {"Pow", std::pow(a, b)},
                                              {"Max", std::max(a, b)},
                                              {"Min", std::min(a, b)},
                                              {"Equal", a == b},
                                              {"Less", a < b},
                                              {"Greater", a > b},
                                              {"Not", a == 0},
                                              {"Neg", -a},
                                              {"Sqrt", std::sqrt(a)},
                                              {"Floor", std::floor(a)},
                                              {"Ceil", std::ceil(a)},
                                              {"Where", a != 0 ? b : c},
                                              {"Cast", is_real ? a : std::trunc(a)}};
  const auto found = results.find(op);
  return found == results.end() ? std::nullopt : std::optional(found->second);
}

Numbers element_by_element(const Node& node, const std::vector<Numbers>& inputs, std::int64_t count,
                           bool is_real) {
  Numbers result;
  if (inputs.size() > 3 || std::ranges::any_of(inputs, [&](auto& input) {
        return input.size() != 1 && std::ssize(input) != count;
      }))
    return result;
  for (std::int64_t place = 0; place < count; ++place) {
    const auto of = [&](std::size_t index) {
      const auto& input = inputs[std::min(index, inputs.size() - 1)];
      return input[input.size() == 1 ? 0 : place];
    };
    if (const auto value = combine(node.op, of(0), of(1), of(2), is_real)) result.push_back(*value);
  }
  return result;
}

Numbers compute(const Graph& graph, const Node& node, std::int64_t count) {
  const auto dims = graph.input(node, 0).dims.value_or(core::Dims{});
  if (node.op == "Shape")
    return taken({dims.begin(), dims.end()}, place_of(node.number("start", 0), std::ssize(dims)), 1,
                 count);
  if (node.op == "Size") return {static_cast<double>(core::product(dims))};
  if (node.op == "ConstantOfShape") return Numbers(count, node.number("value", 0));

  std::vector<Numbers> inputs;
  for (const auto& name : node.inputs) {
    const auto& elements = graph.value(name).elements;
    if (!elements && !name.empty()) return {};
    inputs.push_back(elements.value_or(Numbers{}));
  }
  if (inputs.empty()) return {};
  const auto& first = inputs[0];
  if (node.is_one_of("Identity Reshape Squeeze Unsqueeze Flatten")) return first;
  if (node.op == "ReduceProd")
    return {std::accumulate(first.begin(), first.end(), 1.0, std::multiplies{})};
  const auto argument = [&](std::size_t index, double usual) {
    return index < inputs.size() && !inputs[index].empty() ? inputs[index][0] : usual;
  };
  Numbers result;
  if (dims.size() == 1 && node.op == "Concat") {
    for (const auto& input : inputs) result.insert(result.end(), input.begin(), input.end());
  } else if (dims.size() == 1 && node.op == "Gather") {
    for (const double index : inputs.back()) {
      if (const auto place = place_of(index, std::ssize(first)); place < std::ssize(first))
        result.push_back(first[place]);
    }
  } else if (dims.size() == 1 && node.op == "Slice") {
    const auto start = place_of(argument(1, node.number("starts", 0)), std::ssize(first));
    result = taken(first, std::min(start, std::ssize(first) - 1), whole(argument(4, 1)), count);
  } else {
    result = element_by_element(node, inputs, count, graph.output(node).type.starts_with('f'));
  }
  return result;
}

}  // namespace

std::optional<Numbers> evaluate(const Graph& graph, const Node& node) {
  const auto& output = graph.output(node);
  if (!output.is_constant || !output.dims) return std::nullopt;
  const auto count = core::product(*output.dims);
  if (count > most_known_elements) return std::nullopt;
  auto result = compute(graph, node, count);
  if (std::ssize(result) != count) return std::nullopt;
  return result;
}

}  // namespace upgate::workloads::graph
