#include "workloads/onnx/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/data_types.hpp"
#include "cases/shapes.hpp"
#include "util/text.hpp"

namespace upgate::workloads::graph {
namespace {

bool is_mapped_type(const std::string& name) {
  const auto* type = cases::find_data_type(name);
  return type != nullptr && !type->onnx_name.empty();
}

[[noreturn]] void refuse_form(const Node& node) {
  throw SkippedOperator(node.op + " in this form has no oneDNN primitive");
}

std::optional<double> scalar_of(const Value& value) {
  if (!value.elements || value.elements->size() != 1) return std::nullopt;
  return value.elements->front();
}

class Operator {
 public:
  Operator(const Graph& graph, const Node& node, const std::string& tag)
      : graph_(graph), node_(node), tag_(tag) {}

  [[nodiscard]] std::string eltwise(const std::string& post_op) const {
    auto parts = util::split(post_op, ':');
    parts.resize(3, "0");
    return unary("eltwise",
                 fmt::format("--alg={} --alpha={} --beta={}", parts[0], parts[1], parts[2]),
                 cases::dims_text({from_}));
  }

  [[nodiscard]] std::string pooling() const {
    cases::Dims kernel;
    for (std::size_t axis = 2; axis < from_.size(); ++axis)
      kernel.push_back(node_.integer("kernel_shape", from_[axis], axis - 2));
    const auto* algorithm = util::contains(node_.op, "Max")              ? "max"
                            : node_.integer("count_include_pad", 0) != 0 ? "avg_p"
                                                                         : "avg_np";
    const auto window = window_of(graph_, node_, kernel);
    return unary("pool", fmt::format("--alg={}", algorithm), channels() + window);
  }

  [[nodiscard]] std::string softmax() const {
    // Before opset 13, a softmax spans all axes from `axis` on.
    const bool flattens = graph_.opset < 13;
    auto axis = axis_of(node_.integer("axis", flattens ? 1 : -1));
    return fmt::format("--softmax --dir=FWD_I --sdt={0} --ddt={0} --alg={1} --axis={2} {3}", type_,
                       util::upper(node_.op), axis,
                       cases::dims_text({flattens ? flattened(axis) : from_}));
  }

  [[nodiscard]] std::string layer_normalization() const {
    const auto* flags = node_.op != "LayerNormalization" ? "CM"
                        : node_.inputs.size() == 2       ? "C"
                                                         : "CH";
    return fmt::format(
        "--lnorm --dir=FWD_I --dt={} --flags={} {}", type_, flags,
        cases::dims_text({padded(flattened(axis_of(node_.integer("axis", -1))), 2)}));
  }

  [[nodiscard]] std::string by_channel() const {
    const auto shape = channels() + spatial('i', from_);
    if (node_.op == "BatchNormalization") return unary("bnorm", "--flags=GCH", shape);
    if (node_.op == "LRN")
      return unary("lrn", "",
                   fmt::format("{}ls{}beta{:g}", shape, node_.integer("size", 1),
                               node_.number("beta", 0.75)));
    return unary("gnorm", "--flags=CH",
                 fmt::format("g{}{}", node_.integer("num_groups", from_[1]), shape));
  }

  [[nodiscard]] std::string binary() const {
    if (node_.inputs.size() != 2) refuse_form(node_);
    auto first = padded(from_, to_.size());
    auto second = padded(dims_of(graph_.input(node_, 1)), to_.size());
    // The fast kernels broadcast only the second source.
    if (second == to_ && node_.is_one_of("Add Mul Min Max")) std::swap(first, second);
    const auto shapes = cases::dims_text({first, second});
    if (node_.op == "PRelu")
      return fmt::format("--prelu --dir=FWD_I --sdt={0}:{0} --stag={1}:any {2}", type_, tag_,
                         shapes);
    return fmt::format("--binary --sdt={0}:{0} --ddt={0} --stag={1}:any --alg={2} {3}", type_, tag_,
                       util::lower(node_.op), shapes);
  }

  [[nodiscard]] std::string concat() const {
    const auto parts =
        util::map(node_.inputs, [&](auto& name) { return dims_of(graph_.value(name)); });
    return fmt::format("--concat --sdt={0} --ddt={0} --stag={1} --dtag={1} --axis={2} {3}", type_,
                       tag_, axis_of(node_.integer("axis", 1)), cases::dims_text(parts));
  }

  [[nodiscard]] std::string sum() const {
    const std::vector types(node_.inputs.size(), type_);
    return fmt::format("--sum --sdt={} --ddt={} --stag={} {}", util::join(types, ":"), type_, tag_,
                       cases::dims_text({to_}));
  }

  [[nodiscard]] std::string transpose() const {
    std::string order;
    for (std::size_t axis = 0; axis < from_.size(); ++axis)
      order += static_cast<char>('a' +
                                 axis_of(node_.integer("perm", -1 - static_cast<int>(axis), axis)));
    return fmt::format("--reorder --sdt={0} --ddt={0} --stag={1} --dtag={2} {3}", type_, tag_,
                       order, cases::dims_text({from_}));
  }

  [[nodiscard]] std::string conversion() const {
    const auto& to = graph_.output(node_).type;
    if (to == type_ || !is_mapped_type(to)) refuse_form(node_);
    const auto* scale = node_.op == "Cast"               ? ""
                        : node_.op == "DequantizeLinear" ? "--attr-scales=src:common:0.125"
                                                         : "--attr-scales=dst:common:0.125";
    return fmt::format("--reorder --sdt={0} --ddt={1} --stag={2} --dtag={2} {3} {4}", type_, to,
                       tag_, scale, cases::dims_text({from_}));
  }

  [[nodiscard]] std::string reduction() const {
    const auto axes = node_.numbers.contains("axes")
                          ? node_.numbers.at("axes")
                          : graph_.input(node_, 1).elements.value_or(Numbers{});
    auto kept = axes.empty() ? cases::Dims(from_.size(), 1) : from_;
    for (const double axis : axes) kept[axis_of(whole(axis))] = 1;
    // Exporters write a global average pooling like this.
    if (node_.op == "ReduceMean" && from_.size() == 4 &&
        kept == cases::Dims{from_[0], from_[1], 1, 1})
      return unary("pool", "--alg=avg_np",
                   fmt::format("{0}ih{1}iw{2}kh{1}kw{2}", channels(), from_[2], from_[3]));
    return fmt::format("--reduction --sdt={0} --ddt={0} --stag={1} --alg={2} {3}", type_, tag_,
                       node_.op == "ReduceProd" ? "mul" : util::lower(node_.op.substr(6)),
                       cases::dims_text({from_, kept}));
  }

  [[nodiscard]] std::string resampling() const {
    const auto shape = channels();
    if (to_.size() != from_.size() || to_[1] != from_[1] || node_.text("mode") == "cubic")
      refuse_form(node_);
    return fmt::format("--resampling --dir=FWD_I --sdt={0} --ddt={0} --tag={1} --alg={2} {3}{4}{5}",
                       type_, tag_,
                       util::contains(node_.text("mode"), "linear") ? "linear" : "nearest", shape,
                       spatial('i', from_), spatial('o', to_));
  }

  [[nodiscard]] std::string recurrent() const {
    if (from_.size() != 3) refuse_form(node_);
    const auto batch_first = node_.integer("layout", 0) != 0 ? 1 : 0;
    const auto direction = node_.text("direction");
    const auto cell =
        node_.integer("linear_before_reset", 0) != 0 ? "LBR_GRU" : "VANILLA_" + node_.op;
    return fmt::format(
        "--rnn --cfg={} --alg={} --activation=TANH --direction={} t{}mb{}slc{}sic{}", type_, cell,
        direction == "bidirectional" ? "concat"
        : direction == "reverse"     ? "right2left"
                                     : "left2right",
        from_[batch_first], from_[1 - batch_first], from_[2], node_.integer("hidden_size", 0));
  }

 private:
  [[nodiscard]] std::string unary(const char* driver, const std::string& options,
                                  const std::string& shape) const {
    return fmt::format("--{} --dir=FWD_I --dt={} --tag={} {} {}", driver, type_, tag_, options,
                       shape);
  }

  [[nodiscard]] std::int64_t axis_of(std::int64_t axis) const {
    if (axis < -std::ssize(from_) || axis >= std::ssize(from_)) refuse_form(node_);
    return axis < 0 ? axis + std::ssize(from_) : axis;
  }

  [[nodiscard]] cases::Dims flattened(std::int64_t axis) const {
    cases::Dims dims(from_.begin(), from_.begin() + axis);
    dims.push_back(cases::product({from_.begin() + axis, from_.end()}));
    return dims;
  }

  [[nodiscard]] std::string channels() const {
    if (from_.size() < 2 || from_.size() > 5) refuse_form(node_);
    return fmt::format("mb{}ic{}", from_[0], from_[1]);
  }

  static std::string spatial(char key, const cases::Dims& dims) {
    std::string text;
    for (std::size_t axis = 2; axis < dims.size() && dims.size() <= 5; ++axis)
      text += fmt::format("{}{}{}", key, "dhw"[3 + axis - dims.size()], dims[axis]);
    return text;
  }

  const Graph& graph_;
  const Node& node_;
  const std::string& tag_;
  const std::string& type_ = graph_.input(node_, 0).type;
  cases::Dims from_ = padded(dims_of(graph_.input(node_, 0)), 1);
  cases::Dims to_ = padded(dims_of(graph_.output(node_)), 1);
};

}  // namespace

const cases::Dims& dims_of(const Value& value) {
  if (!value.dims) throw SkippedOperator("the operator's shapes cannot be inferred");
  return *value.dims;
}

cases::Dims padded(cases::Dims dims, std::size_t rank) {
  dims.insert(dims.begin(), rank - std::min(rank, dims.size()), 1);
  return dims;
}

std::string window_of(const Graph& graph, const Node& node, const cases::Dims& kernel) {
  const auto& from = dims_of(graph.input(node, 0));
  const auto& to = dims_of(graph.output(node));
  if (kernel.empty() || kernel.size() > 3 || from.size() != kernel.size() + 2 ||
      to.size() != from.size())
    refuse_form(node);
  std::string text;
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const char name = "dhw"[3 + axis - kernel.size()];
    text += fmt::format("i{0}{1}o{0}{2}k{0}{3}s{0}{4}d{0}{5}", name, from[axis + 2], to[axis + 2],
                        kernel[axis], node.integer("strides", 1, axis),
                        node.integer("dilations", 1, axis) - 1);
    // A case without p splits its padding evenly, as SAME does.
    if (!node.text("auto_pad").starts_with("SAME"))
      text += fmt::format("p{}{}", name, node.integer("pads", 0, axis));
  }
  return text;
}

std::optional<std::string> eltwise_of(const Graph& graph, const Node& node) {
  static const std::map<std::string, std::string> plain{{"Abs", "abs"},
                                                        {"Exp", "exp"},
                                                        {"FastGelu", "gelu_tanh"},
                                                        {"HardSwish", "hardswish:0.16666667:0.5"},
                                                        {"Log", "log"},
                                                        {"Mish", "mish"},
                                                        {"Neg", "linear:-1"},
                                                        {"QuickGelu", "swish:1.702"},
                                                        {"Reciprocal", "pow:1:-1"},
                                                        {"Relu", "relu"},
                                                        {"Round", "round"},
                                                        {"Sigmoid", "logistic"},
                                                        {"Softplus", "soft_relu:1"},
                                                        {"Sqrt", "sqrt"},
                                                        {"Swish", "swish:1"},
                                                        {"Tanh", "tanh"}};
  if (plain.contains(node.op)) return plain.at(node.op);
  if (node.op == "Gelu") return node.text("approximate") == "tanh" ? "gelu_tanh" : "gelu_erf";
  if (node.op == "LeakyRelu") return fmt::format("relu:{:g}", node.number("alpha", 0.01));
  if (node.op == "Elu") return fmt::format("elu:{:g}", node.number("alpha", 1));
  if (node.op == "HardSigmoid")
    return fmt::format("hardsigmoid:{:g}:{:g}", node.number("alpha", 0.2),
                       node.number("beta", 0.5));
  const auto second = scalar_of(graph.input(node, 1));
  if (node.op == "Pow" && second) return fmt::format("pow:1:{:g}", *second);
  if (node.op != "Clip") return std::nullopt;
  constexpr double open = 1e30;
  return fmt::format(
      "clip:{:g}:{:g}", std::max(second.value_or(node.number("min", -open)), -open),
      std::min(scalar_of(graph.input(node, 2)).value_or(node.number("max", open)), open));
}

std::string line_of(const Graph& graph, const Node& node, const std::string& tag) {
  static const std::vector<std::pair<const char*, std::string (Operator::*)() const>> writers{
      {"MaxPool AveragePool GlobalMaxPool GlobalAveragePool", &Operator::pooling},
      {"Softmax LogSoftmax", &Operator::softmax},
      {"LayerNormalization RMSNormalization SimplifiedLayerNormalization",
       &Operator::layer_normalization},
      {"BatchNormalization InstanceNormalization GroupNormalization LRN", &Operator::by_channel},
      {"Add Sub Mul Div Min Max PRelu", &Operator::binary},
      {"Concat", &Operator::concat},
      {"Sum", &Operator::sum},
      {"Transpose", &Operator::transpose},
      {"Cast QuantizeLinear DequantizeLinear DynamicQuantizeLinear", &Operator::conversion},
      {"ReduceMean ReduceSum ReduceMax ReduceMin ReduceProd", &Operator::reduction},
      {"Resize Upsample", &Operator::resampling},
      {"LSTM GRU RNN", &Operator::recurrent}};
  const auto eltwise = eltwise_of(graph, node);
  const auto* found =
      util::find_if(writers, [&](auto& writer) { return node.is_one_of(writer.first); });
  if (!eltwise && found == nullptr)
    throw SkippedOperator(node.op + " has no oneDNN primitive",
                          core::skip_kind_of_operator(node.op));
  const Operator writer(graph, node, tag);
  // Models use other types, such as int64, for shapes and indices.
  if (const auto& type = graph.input(node, 0).type; !is_mapped_type(type))
    throw SkippedOperator(fmt::format("{} of {} has no oneDNN primitive", node.op, type),
                          core::SkipKind::data_movement);
  return eltwise ? writer.eltwise(*eltwise) : (writer.*found->second)();
}

}  // namespace upgate::workloads::graph
