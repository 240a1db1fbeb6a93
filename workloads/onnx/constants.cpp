#include <algorithm>
#include <cmath>

#include "util/ranges.hpp"
#include "workloads/onnx/graph.hpp"

// The arithmetic on shapes that exporters leave in a graph.
namespace upgate::workloads::graph {
namespace {

// The place that a bound names in a list: a negative bound counts from the end.
std::int64_t place_of(double bound, std::int64_t size) {
  return std::clamp<std::int64_t>(whole(bound) + (bound < 0 ? size : 0), 0, size);
}

// A view of a tensor's elements: the first element, and how far a step along each axis goes.
struct View {
  std::int64_t first = 0;
  cases::Dims steps;

  explicit View(const cases::Dims& dims) : steps(dims.size(), 1) {
    for (auto axis = dims.size(); axis-- > 1;) steps[axis - 1] = steps[axis] * dims[axis];
  }

  [[nodiscard]] Numbers of(const Numbers& from, const cases::Dims& dims) const {
    Numbers result;
    for (std::int64_t index = 0; dims.size() == steps.size() && index < cases::product(dims);
         ++index) {
      auto place = first;
      for (auto rest = index, axis = std::ssize(dims); axis-- > 0; rest /= dims[axis])
        place += rest % dims[axis] * steps[axis];
      if (place >= 0 && place < std::ssize(from)) result.push_back(from[place]);
    }
    return result;
  }
};

View transposed(const Node& node, const cases::Dims& dims) {
  const View plain(dims);
  auto view = plain;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const std::size_t from = node.integer("perm", static_cast<int>(dims.size() - 1 - axis), axis);
    view.steps[axis] = plain.steps[from % dims.size()];
  }
  return view;
}

// Before opset 10, a slice's bounds are attributes.
View sliced(const Node& node, const cases::Dims& dims, const std::vector<Numbers>& inputs) {
  const auto argument = [&](std::size_t input, const char* attribute, std::size_t index,
                            double usual) {
    return input < inputs.size() && index < inputs[input].size()
               ? inputs[input][index]
               : static_cast<double>(node.integer(attribute, whole(usual), index));
  };
  const View plain(dims);
  auto view = plain;
  for (std::size_t index = 0; index < dims.size(); ++index) {
    const auto axis =
        place_of(argument(3, "axes", index, static_cast<double>(index)), std::ssize(dims));
    const auto step = whole(argument(4, "steps", index, 1));
    if (axis == std::ssize(dims)) continue;
    view.first += plain.steps[axis] *
                  std::min(place_of(argument(1, "starts", index, 0), dims[axis]), dims[axis] - 1);
    if (step != 1) view.steps[axis] = plain.steps[axis] * step;
  }
  return view;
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
  const auto dims = graph.input(node, 0).dims.value_or(cases::Dims{});
  if (node.op == "Shape") {
    Numbers sizes(dims.begin() + place_of(node.number("start", 0), std::ssize(dims)), dims.end());
    sizes.resize(count);
    return sizes;
  }
  if (node.op == "Size") return {static_cast<double>(cases::product(dims))};
  if (node.op == "ConstantOfShape") {
    Numbers filled(count, node.number("value", 0));
    return filled;
  }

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
  const auto to = graph.output(node).dims.value_or(cases::Dims{});
  if (node.op == "Transpose" && !first.empty()) return transposed(node, dims).of(first, to);
  if (node.op == "Slice" && !first.empty()) return sliced(node, dims, inputs).of(first, to);
  Numbers result;
  if (dims.size() == 1 && node.op == "Concat") {
    for (const auto& input : inputs) util::append(result, input);
  } else if (dims.size() == 1 && node.op == "Gather") {
    for (const double index : inputs.back()) {
      if (const auto place = place_of(index, std::ssize(first)); place < std::ssize(first))
        result.push_back(first[place]);
    }
  } else {
    result = element_by_element(node, inputs, count, graph.output(node).type.starts_with('f'));
  }
  return result;
}

}  // namespace

std::optional<Numbers> evaluate(const Graph& graph, const Node& node) {
  const auto& output = graph.output(node);
  if (!output.is_constant || !output.dims) return std::nullopt;
  const auto count = cases::product(*output.dims);
  if (count > most_known_elements) return std::nullopt;
  auto result = compute(graph, node, count);
  if (std::ssize(result) != count) return std::nullopt;
  return result;
}

}  // namespace upgate::workloads::graph
