#include <algorithm>

#include "util/text.hpp"
#include "workloads/onnx/graph.hpp"

namespace upgate::workloads::graph {
namespace {

using Readers = std::map<std::string, std::vector<std::size_t>>;
constexpr std::size_t longest_composite = 9;

// The nodes that compute a function of `source` alone, in order, as far as a composite can reach.
std::vector<std::size_t> function_of(const Graph& graph, Readers& readers,
                                     const std::string& source) {
  std::vector<std::size_t> places;
  std::set<std::string> inside{source};
  if (readers[source].size() > longest_composite) return places;
  std::set<std::size_t> waiting(readers[source].begin(), readers[source].end());
  while (!waiting.empty() && places.size() < longest_composite) {
    const auto place = waiting.extract(waiting.begin()).value();
    const auto& node = graph.nodes[place];
    if (!std::ranges::all_of(node.inputs, [&](auto& name) {
          return inside.contains(name) || graph.value(name).is_constant;
        }))
      continue;
    places.push_back(place);
    inside.insert(node.outputs[0]);
    const auto& next = readers[node.outputs[0]];
    if (next.size() <= longest_composite) waiting.insert(next.begin(), next.end());
  }
  return places;
}

// Whether at least two of the nodes read the source, and only the last node's result is used
// outside them.
bool is_closed(const Graph& graph, Readers& readers, const std::vector<std::size_t>& places,
               const std::string& source) {
  const auto is_inside = [&](std::size_t place) { return util::has(places, place); };
  return std::ranges::count_if(readers[source], is_inside) > 1 &&
         std::all_of(places.begin(), places.end() - 1, [&](std::size_t place) {
           const auto& name = graph.nodes[place].outputs[0];
           return !graph.outputs.contains(name) && !readers[name].empty() &&
                  std::ranges::all_of(readers[name], is_inside);
         });
}

// Whether every ReduceMean among the nodes reduces the last axis only.
bool has_last_axis_means(const Graph& graph, const std::vector<std::size_t>& places) {
  return std::ranges::all_of(places, [&](std::size_t place) {
    const auto& node = graph.nodes[place];
    auto dims = graph.input(node, 0).dims.value_or(cases::Dims{});
    if (!dims.empty()) dims.back() = 1;
    return node.op != "ReduceMean" || graph.output(node).dims == dims;
  });
}

}  // namespace

void recognise_composites(Graph& graph) {
  // A key lists the operators alphabetically, since exporters put them in different orders.
  const std::map<std::string, std::string> composites{
      {"Add Add Div Mul Pow ReduceMean ReduceMean Sqrt Sub", "LayerNormalization"},
      {"Add Add Mul Mul Mul Mul Pow Tanh", "FastGelu"},
      {"Add Add Mul Mul Mul Mul Mul Mul Tanh", "FastGelu"},
      {"Add Div Erf Mul Mul", "Gelu"},
      {"Add Erf Mul Mul Mul", "Gelu"},
      {"Mul Sigmoid", "Swish"},
      {"HardSigmoid Mul", "HardSwish"}};
  auto readers = graph.readers();
  for (const auto& [source, value] : graph.values) {
    if (value.is_constant) continue;
    for (auto places = function_of(graph, readers, source); places.size() > 1; places.pop_back()) {
      auto ops = util::map(places, [&](auto place) { return graph.nodes[place].op; });
      std::ranges::sort(ops);
      const auto found = composites.find(util::join(ops, " "));
      if (found == composites.end() || !is_closed(graph, readers, places, source) ||
          !has_last_axis_means(graph, places))
        continue;
      auto& last = graph.nodes[places.back()];
      for (const auto place : places) graph.nodes[place].op.clear();
      last = {.op = found->second, .name = last.name, .inputs = {source}, .outputs = last.outputs};
      break;
    }
  }
  std::erase_if(graph.nodes, [](const Node& node) { return node.op.empty(); });
}

}  // namespace upgate::workloads::graph
