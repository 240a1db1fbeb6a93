#include <fmt/core.h>

#include <algorithm>

#include "cases/data_types.hpp"
#include "cases/shapes.hpp"
#include "util/text.hpp"
#include "workloads/onnx/operators.hpp"
#include "workloads/tally.hpp"

// Walks a graph, and fuses into each convolution and product what frameworks do.
namespace upgate::workloads::graph {
namespace {

constexpr auto convolutions = "Conv ConvTranspose ConvInteger QLinearConv";
constexpr auto products = "Gemm MatMul MatMulInteger QLinearMatMul";
constexpr std::size_t most_fused = 8;

bool is_quantised_type(const std::string& name) {
  const auto* type = cases::find_data_type(name);
  return type != nullptr && type->is_quantised();
}

// A node with weights, and the nodes after it that are fused into the same primitive.
struct Fusion {
  std::size_t place;
  const Node& node;
  const Value &source, &weights;
  std::string output, type;
  bool has_bias = false;
  Strings post_ops;

  [[nodiscard]] bool is_quantised() const { return is_quantised_type(source.type); }
};

class Lowering {
 public:
  explicit Lowering(const Graph& graph) : graph_(graph), readers_(graph.readers()) {
    for (std::size_t place = 0; place < graph.nodes.size(); ++place)
      makers_[graph.nodes[place].outputs[0]] = place;
  }

  core::Workload run() && {
    for (std::size_t place = 0; place < graph_.nodes.size(); ++place) {
      const auto& node = graph_.nodes[place];
      if (graph_.output(node).is_constant || fused_.contains(place) || is_absorbed(node)) continue;
      try {
        tally_.replay(has_weights(node) ? weighted(place) : unweighted(node), node.name).add(1);
      } catch (const SkippedOperator& refusal) {
        tally_.skip(refusal.what(), refusal.kind).add(1);
      }
    }
    return std::move(tally_).finish();
  }

 private:
  static bool has_weights(const Node& node) {
    return (node.is_one_of(convolutions) || node.is_one_of(products)) && node.inputs.size() > 1;
  }

  [[nodiscard]] const Node* dequantiser_of(const std::string& name) const {
    const auto* maker = makers_.contains(name) ? &graph_.nodes[makers_.at(name)] : nullptr;
    return maker != nullptr && maker->op == "DequantizeLinear" ? maker : nullptr;
  }

  [[nodiscard]] bool reads_dequantised(const Node& node) const {
    return has_weights(node) && dequantiser_of(node.inputs[0]) != nullptr &&
           dequantiser_of(node.inputs[1]) != nullptr;
  }

  bool is_absorbed(const Node& node) {
    return node.op == "DequantizeLinear" && !graph_.outputs.contains(node.outputs[0]) &&
           std::ranges::all_of(readers_[node.outputs[0]],
                               [&](auto place) { return reads_dequantised(graph_.nodes[place]); });
  }

  // Images stay channels last from the first convolution on.
  std::string unweighted(const Node& node) {
    const bool is_image =
        std::ranges::any_of(node.inputs, [&](auto& name) { return images_.contains(name); });
    auto line = line_of(graph_, node, is_image ? "axb" : "abx");
    if (is_image && node.op != "Transpose") images_.insert(node.outputs[0]);
    return line;
  }

  [[nodiscard]] const Value& operand(const Node& node, std::size_t index) const {
    if (reads_dequantised(node)) return graph_.input(*dequantiser_of(node.inputs[index]), 0);
    return graph_.input(node, node.op.starts_with("QLinear") ? 3 * index : index);
  }

  // Fuses the next node, if the primitive can compute it too.
  bool take(Fusion& fusion, const Node& next) const {
    const auto& own = graph_.value(fusion.output);
    if (graph_.output(next).dims != own.dims) return false;
    const bool is_first = next.inputs[0] == fusion.output;
    const auto& other_name = is_first ? next.inputs.back() : next.inputs[0];
    const auto& other = graph_.value(other_name);
    const bool is_convolution = fusion.node.is_one_of(convolutions);
    const bool is_fresh = fusion.post_ops.empty();
    const auto dims = padded(other.dims.value_or(cases::Dims{0}), dims_of(own).size());
    const auto count = cases::product(dims);
    const bool by_channel = count == 1 || count == dims[is_convolution ? 1 : dims.size() - 1];
    const bool scales = (next.op == "Mul" || (next.op == "Div" && is_first)) && by_channel;

    if (const auto eltwise = eltwise_of(graph_, next); eltwise && is_first) {
      fusion.post_ops.push_back(*eltwise);
    } else if (fusion.is_quantised() && is_first && next.is_one_of("QuantizeLinear Cast")) {
      fusion.type = graph_.output(next).type;
    } else if (is_fresh && ((next.op == "Add" && other.is_constant && by_channel) ||
                            (next.op == "BatchNormalization" && is_first && is_convolution))) {
      fusion.has_bias = true;
    } else if (scales && is_fresh &&
               (fusion.is_quantised() || (other.is_constant && fusion.weights.is_constant))) {
      // The factor is folded into the scales or the weights.
    } else if (scales && other.is_constant && count == 1) {
      fusion.post_ops.emplace_back("linear:0.125");
    } else if (is_convolution && is_fresh && next.is_one_of("Add Sum") && next.inputs.size() == 2 &&
               other.dims == own.dims && !other.is_constant &&
               (!makers_.contains(other_name) || makers_.at(other_name) < fusion.place)) {
      fusion.post_ops.emplace_back("sum");
    } else {
      return false;
    }
    return true;
  }

  void fuse(Fusion& fusion) {
    for (std::size_t count = 0; count < most_fused && !is_quantised_type(fusion.type); ++count) {
      const auto& readers = readers_[fusion.output];
      if (readers.size() != 1 || graph_.outputs.contains(fusion.output) ||
          fused_.contains(readers[0]) || !take(fusion, graph_.nodes[readers[0]]))
        return;
      fused_.insert(readers[0]);
      fusion.output = graph_.nodes[readers[0]].outputs[0];
    }
  }

  std::string weighted(std::size_t place) {
    const auto& node = graph_.nodes[place];
    const std::size_t bias = node.op == "QLinearConv" ? 8 : 2;
    Fusion fusion{
        place, node, operand(node, 0), operand(node, 1), node.outputs[0], graph_.output(node).type};
    fusion.has_bias =
        node.is_one_of("Conv ConvTranspose QLinearConv Gemm") && graph_.input(node, bias).dims;
    const auto shape = node.is_one_of(convolutions) ? convolution(fusion) : product(fusion);
    fuse(fusion);
    if (node.is_one_of(convolutions)) images_.insert(fusion.output);

    // oneDNN's fast kernels want signed weights, so frameworks shift unsigned weights.
    auto line = fmt::format("{} --dt={}:{}:{}", shape, fusion.source.type,
                            fusion.is_quantised() ? "s8" : fusion.weights.type, fusion.type);
    if (fusion.has_bias) line += " --bia-dt=f32";
    if (fusion.has_bias && shape.starts_with("--matmul"))
      line += fmt::format(" --bia_mask={}",
                          1 << std::ranges::count(util::split(shape, ':').back(), 'x'));
    if (fusion.is_quantised() && fusion.type != "s32") {
      tally_.note("scales have stand-in values, and zero points are left out");
      line += fmt::format(" --attr-scales=src:common:0.125+wei:per_oc{}",
                          is_quantised_type(fusion.type) ? "+dst:common:0.125" : "");
    }
    return line + " --attr-post-ops=" + util::join(fusion.post_ops, "+");
  }

  [[nodiscard]] std::string convolution(const Fusion& fusion) const {
    const auto& node = fusion.node;
    const auto weights = padded(dims_of(fusion.weights), 2);
    const auto window = window_of(graph_, node, {weights.begin() + 2, weights.end()});
    const auto& from = dims_of(graph_.input(node, 0));
    const auto groups = node.integer("group", 1);
    return fmt::format("--{} --dir=FWD_I --stag=axb --dtag=axb {}mb{}ic{}oc{}{}",
                       node.op == "ConvTranspose" ? "deconv" : "conv",
                       groups > 1 ? fmt::format("g{}", groups) : "", from[0], from[1],
                       dims_of(graph_.output(node))[1], window);
  }

  [[nodiscard]] std::string product(const Fusion& fusion) const {
    const auto& node = fusion.node;
    (void)dims_of(graph_.output(node));
    auto left = padded(dims_of(fusion.source), 2);
    auto right = dims_of(fusion.weights);
    right.resize(std::max<std::size_t>(right.size(), 2), 1);
    const bool left_turned = node.integer("transA", 0) != 0;
    const bool right_turned = node.integer("transB", 0) != 0;
    if (left_turned) std::swap(left[0], left[1]);
    if (right_turned) std::swap(right[0], right[1]);
    if (right_turned && !left_turned && fusion.weights.is_constant)
      return fmt::format("--ip --dir=FWD_I --stag=ab --dtag=ab mb{}ic{}oc{}", left[0], left[1],
                         right[1]);
    // If all batches share one matrix of weights, the batches become rows.
    if (right.size() == 2) left = {cases::product({left.begin(), left.end() - 1}), left.back()};
    const auto rank = std::max(left.size(), right.size());
    return fmt::format("--matmul --stag={} --wtag={} --dtag=abx {}", left_turned ? "ba" : "abx",
                       fusion.weights.is_constant ? "any"
                       : right_turned             ? "ba"
                                                  : "abx",
                       cases::dims_text({padded(left, rank), padded(right, rank)}));
  }

  const Graph& graph_;
  std::map<std::string, std::vector<std::size_t>> readers_;
  std::map<std::string, std::size_t> makers_;
  std::set<std::size_t> fused_;
  std::set<std::string> images_;
  Tally tally_;
};

}  // namespace

core::Workload workload_of(const Graph& graph) { return Lowering(graph).run(); }

}  // namespace upgate::workloads::graph
