#include "workloads/onnx/reader.hpp"

#include <fmt/format.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <onnx/shape_inference/implementation.h>

#include <algorithm>

#include "cases/data_types.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/onnx/graph.hpp"

// The only file that sees the ONNX library.
namespace upgate::workloads {
namespace graph {
namespace {
using Tensor = onnx::TensorProto;

constexpr int most_nodes = 200'000;
// The library may be older than these operators, or they may be ONNX Runtime's.
constexpr auto keep_their_shape =
    "Gelu FastGelu QuickGelu BiasGelu Mish Swish GroupNormalization LayerNormalization "
    "RMSNormalization SimplifiedLayerNormalization SkipLayerNormalization RotaryEmbedding";

std::string type_name(int type) {
  if (!Tensor::DataType_IsValid(type)) return "an unknown type";
  if (type == Tensor::DOUBLE) return "f64";
  const auto& name = Tensor::DataType_Name(static_cast<Tensor::DataType>(type));
  const auto own = std::ranges::find(cases::data_type_table, name, &cases::DataType::onnx_name);
  return own == cases::data_type_table.end() ? util::lower(name) : std::string(own->name);
}

int type_number(const std::string& name) {
  for (int type = 0; type <= Tensor::DataType_MAX; ++type) {
    if (type_name(type) == name) return type;
  }
  return 0;
}

Value value_of(int type, const cases::Dims& dims) {
  Value value{.type = type_name(type)};
  double elements = 1;
  for (const auto size : dims)
    elements *= size < 0 || size > INT32_MAX ? INFINITY
                                             : static_cast<double>(std::max<std::int64_t>(size, 1));
  if (dims.size() <= 12 && elements <= 0x1p48) value.dims = dims;
  return value;
}

template <class Element>
Numbers elements_of(const Tensor& tensor, const auto& field) {
  if (!tensor.has_raw_data()) return {field.begin(), field.end()};
  std::vector<Element> elements(tensor.raw_data().size() / sizeof(Element));
  std::copy_n(tensor.raw_data().data(), elements.size() * sizeof(Element),
              reinterpret_cast<char*>(elements.data()));
  return {elements.begin(), elements.end()};
}

Value constant_of(const Tensor& tensor) {
  auto value = value_of(tensor.data_type(), {tensor.dims().begin(), tensor.dims().end()});
  value.is_constant = true;
  if (!value.dims || cases::product(*value.dims) > most_known_elements) return value;
  auto elements = value.type == "int64" ? elements_of<std::int64_t>(tensor, tensor.int64_data())
                  : value.type == "s32" ? elements_of<std::int32_t>(tensor, tensor.int32_data())
                  : value.type == "f32" ? elements_of<float>(tensor, tensor.float_data())
                                        : Numbers{};
  if (std::ssize(elements) == cases::product(*value.dims)) value.elements = std::move(elements);
  return value;
}

// An unnamed dynamic dimension goes by its tensor's name and its axis.
std::string name_of(const onnx::ValueInfoProto& info, int axis) {
  const auto& name = info.type().tensor_type().shape().dim(axis).dim_param();
  return name.empty() ? fmt::format("{}.{}", info.name(), axis) : name;
}

Value declared_value(const onnx::ValueInfoProto& info, const core::DynamicDims& given) {
  const auto& tensor = info.type().tensor_type();
  cases::Dims dims(tensor.has_shape() ? 0 : 1, -1);
  for (int axis = 0; const auto& dim : tensor.shape().dim()) {
    const auto chosen = util::value_or(given, name_of(info, axis++), -1);
    dims.push_back(dim.has_dim_value() && dim.dim_value() >= 0 ? dim.dim_value() : chosen);
  }
  return value_of(tensor.elem_type(), dims);
}

Node node_of(const onnx::NodeProto& proto) {
  Node node{proto.op_type(),
            proto.name(),
            {proto.input().begin(), proto.input().end()},
            {proto.output().begin(), proto.output().end()}};
  for (const auto& attribute : proto.attribute()) {
    auto& numbers =
        node.numbers[attribute.name()] = {attribute.ints().begin(), attribute.ints().end()};
    numbers.insert(numbers.end(), attribute.floats().begin(), attribute.floats().end());
    if (attribute.has_i()) numbers = {static_cast<double>(attribute.i())};
    if (attribute.has_f()) numbers = {attribute.f()};
    if (attribute.has_t()) numbers = constant_of(attribute.t()).elements.value_or(Numbers{});
    if (attribute.has_s()) node.texts[attribute.name()] = attribute.s();
  }
  return node;
}

// Returns false if the value's shape is not known.
bool add_input(onnx::GraphProto& alone, const std::string& name, const Value& value) {
  if (!value.dims) return false;
  const int type = type_number(value.type);
  if (value.elements && (type == Tensor::INT64 || type == Tensor::INT32 || type == Tensor::FLOAT)) {
    auto& tensor = *alone.add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(type);
    tensor.mutable_dims()->Add(value.dims->begin(), value.dims->end());
    for (const double element : *value.elements) {
      if (type == Tensor::INT64) tensor.add_int64_data(whole(element));
      if (type == Tensor::INT32) tensor.add_int32_data(static_cast<int>(whole(element)));
      if (type == Tensor::FLOAT) tensor.add_float_data(static_cast<float>(element));
    }
  }
  auto& input = *alone.add_input();
  input.set_name(name);
  auto& tensor = *input.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  auto& shape = *tensor.mutable_shape();
  for (const auto size : *value.dims) shape.add_dim()->set_dim_value(size);
  return true;
}

// Brings a node to the library's opset, which may be older than the model's.
void fit_to_schema(onnx::NodeProto& proto, const onnx::OpSchema& schema, const Graph& graph) {
  auto& attributes = *proto.mutable_attribute();
  attributes.erase(
      std::remove_if(attributes.begin(), attributes.end(),
                     [&](auto& each) { return !schema.attributes().contains(each.name()); }),
      attributes.end());
  if (!proto.op_type().starts_with("Reduce") || proto.input_size() != 2 || schema.max_input() != 1)
    return;
  const auto& axes = graph.value(proto.input(1)).elements;
  if (!axes) return;
  auto& attribute = *proto.add_attribute();
  attribute.set_name("axes");
  attribute.set_type(onnx::AttributeProto::INTS);
  for (const double axis : *axes) attribute.add_ints(whole(axis));
  proto.mutable_input()->RemoveLast();
}

// Whether an Einsum's equation has a term for each input, with a letter for each of its axes.
bool has_fitting_equation(const Graph& graph, const Node& node) {
  const auto equation = util::replace_all(node.text("equation"), " ", "");
  const auto terms = util::split(equation.substr(0, equation.find("->")), ',');
  for (std::size_t input = 0; input < terms.size(); ++input) {
    const auto letters = util::replace_all(terms[input], "...", "");
    const auto rank = graph.input(node, input).dims.value_or(cases::Dims{}).size();
    if (letters == terms[input] ? letters.size() != rank : letters.size() > rank) return false;
  }
  return terms.size() == node.inputs.size();
}

// The ONNX library crashes on some ranks and attributes, and follows a subgraph to any depth.
bool is_safe_to_infer(const Graph& graph, const onnx::NodeProto& proto, const Node& node) {
  const auto rank = [&](std::size_t input) {
    return graph.input(node, input).dims.value_or(cases::Dims{}).size();
  };
  if (util::contains(node.op, "Conv") && rank(0) != rank(node.op == "QLinearConv" ? 3 : 1))
    return false;
  if (node.op == "MaxUnpool" && rank(0) != rank(1)) return false;
  // The library divides by the size of a part, and a sequence has no shape to learn.
  if (node.op == "SplitToSequence") return false;
  if (node.op == "Gemm" && (rank(0) != 2 || rank(1) != 2)) return false;
  if (node.is_one_of("GRU LSTM RNN STFT") && rank(0) != 3) return false;
  if (node.op == "MaxRoiPool" && rank(0) != 4) return false;
  if (node.op == "Einsum" && !has_fitting_equation(graph, node)) return false;
  if (node.op == "OneHot" && util::has(graph.input(node, 1).dims.value_or(cases::Dims{}), 0))
    return false;
  if (node.integer("num_outputs", 0) > proto.output_size()) return false;
  if (node.integer("batch_dims", 0) < 0) return false;
  // The library would make a dimension for each element of a shape that it cannot see.
  if (node.is_one_of("ConstantOfShape Expand") &&
      !graph.input(node, node.inputs.size() - 1).elements)
    return false;
  const auto is_positive = [&](const std::string& name) {
    return !node.numbers.contains(name) ||
           std::ranges::all_of(node.numbers.at(name),
                               [](double size) { return size >= 1 && size <= INT16_MAX; });
  };
  return std::ranges::all_of(util::words("strides dilations kernel_shape group blocksize"),
                             is_positive) &&
         std::ranges::none_of(proto.attribute(), &onnx::AttributeProto::has_g);
}

// Runs the library's inference on one node, so that it sees the shapes that the graph computes.
std::map<std::string, Value> infer(const Graph& graph, const onnx::NodeProto& proto,
                                   const Node& node) {
  if (node.is_one_of(keep_their_shape))
    return {{node.outputs[0], {graph.input(node, 0).dims, graph.input(node, 0).type}}};
  const auto opset = static_cast<int>(whole(static_cast<double>(graph.opset)));
  const auto* schema = onnx::OpSchemaRegistry::Schema(node.op, opset);
  if (schema == nullptr || !is_safe_to_infer(graph, proto, node)) return {};
  onnx::ModelProto model;
  model.set_ir_version(onnx::IR_VERSION);
  model.add_opset_import()->set_version(schema->since_version());
  auto& alone = *model.mutable_graph();
  auto& copy = *alone.add_node() = proto;
  copy.clear_domain();
  fit_to_schema(copy, *schema, graph);
  for (const auto& name : std::set(node.inputs.begin(), node.inputs.end())) {
    if (!name.empty() && !add_input(alone, name, graph.value(name))) return {};
  }
  try {
    schema->Verify(copy);
    onnx::shape_inference::InferShapes(model);
  } catch (const std::exception&) {
    return {};  // the nodes that read its outputs are then skipped for lack of shapes
  }
  std::map<std::string, Value> values;
  for (const auto& info : alone.value_info()) values[info.name()] = declared_value(info, {});
  return values;
}

void add_node(Graph& graph, const onnx::NodeProto& proto,
              const std::map<std::string, Value>& declared) {
  auto node = node_of(proto);
  // An RNN may give only its last state.
  std::erase(node.outputs, "");
  if (node.outputs.empty() || node.op.empty()) return;
  if (node.op == "Constant" && proto.attribute_size() == 1) {
    const auto& attribute = proto.attribute(0);
    const auto& numbers = node.numbers.begin()->second;
    const bool is_list = attribute.name().ends_with('s');
    graph.values.emplace(
        node.outputs[0],
        attribute.has_t()
            ? constant_of(attribute.t())
            : Value{cases::Dims(is_list ? 1 : 0, std::ssize(numbers)),
                    util::contains(attribute.name(), "int") ? "int64" : "f32", true, numbers});
    return;
  }
  const bool is_constant = node.is_one_of("Shape Size")
                               ? graph.input(node, 0).dims.has_value()
                               : !node.inputs.empty() && !node.is_one_of("If Loop") &&
                                     std::ranges::all_of(node.inputs, [&](auto& name) {
                                       return name.empty() || graph.value(name).is_constant;
                                     });
  auto inferred = infer(graph, proto, node);
  for (const auto& name : node.outputs) {
    auto value =
        !inferred[name].dims && declared.contains(name) ? declared.at(name) : inferred[name];
    value.is_constant = is_constant;
    if (!graph.values.emplace(name, value).second)
      throw util::InputError("two nodes write '{}'", name);
  }
  graph.values[node.outputs[0]].elements = evaluate(graph, node);
  graph.nodes.push_back(std::move(node));
}

void add_inputs(Graph& graph, const onnx::GraphProto& proto, const core::DynamicDims& given) {
  std::set<std::string> lacking;
  for (const auto& input : proto.input()) {
    // Old exporters list the weights among the inputs.
    if (!graph.values.emplace(input.name(), declared_value(input, given)).second) continue;
    for (int axis = 0; const auto& dim : input.type().tensor_type().shape().dim()) {
      const auto name = name_of(input, axis++);
      if ((!dim.has_dim_value() || dim.dim_value() < 0) && !given.contains(name))
        lacking.insert(name);
    }
  }
  if (lacking.empty()) return;
  throw util::InputError("its inputs have dynamic dimensions. Give their sizes: --dim {}=N",
                         fmt::join(lacking, "=N --dim "));
}

Graph graph_of(const onnx::ModelProto& model, const core::DynamicDims& given) {
  const auto& proto = model.graph();
  if (proto.node_size() == 0 || proto.node_size() > most_nodes)
    throw util::InputError("it has {} nodes, and upgate reads 1 to {}", proto.node_size(),
                           most_nodes);
  Graph graph;
  for (const auto& opset : model.opset_import()) {
    if (opset.domain().empty() || opset.domain() == "ai.onnx") graph.opset = opset.version();
  }
  for (const auto& tensor : proto.initializer()) graph.values[tensor.name()] = constant_of(tensor);
  add_inputs(graph, proto, given);
  graph.values.erase("");
  std::map<std::string, Value> declared;
  for (const auto& info : proto.value_info()) declared[info.name()] = declared_value(info, given);
  for (const auto& info : proto.output()) {
    declared[info.name()] = declared_value(info, given);
    graph.outputs.insert(info.name());
  }
  for (const auto& node : proto.node()) add_node(graph, node, declared);
  return graph;
}

class Source : public google::protobuf::io::CopyingInputStream {
 public:
  explicit Source(Input& input) : input_(input) {}

  int Read(void* buffer, int size) override {
    if (rest_.empty()) rest_ = input_.bytes();
    const auto count = rest_.copy(static_cast<char*>(buffer), size);
    rest_.remove_prefix(count);
    return static_cast<int>(count);
  }

 private:
  Input& input_;
  std::string_view rest_;
};

}  // namespace
}  // namespace graph

core::Workload read_onnx(Input& input, const std::string& file, const core::DynamicDims& dims) {
  const bool is_pointer = input.start().starts_with("version https://git-lfs");
  onnx::ModelProto model;
  graph::Source source(input);
  google::protobuf::io::CopyingInputStreamAdaptor stream(&source);
  const bool parsed = model.ParseFromZeroCopyStream(&stream);
  try {
    if (is_pointer) throw util::InputError("it is only a Git LFS pointer. Run: git lfs pull");
    if (!parsed)
      throw util::InputError(
          "it is damaged, cut short or over 2 GB. Export it again, with the weights as external "
          "data if it is large");
    auto fixed = graph::graph_of(model, dims);
    recognise_composites(fixed);
    auto workload = workload_of(fixed);
    for (const auto& [name, size] : dims)
      util::append(workload.facts.flags, {"--dim", fmt::format("{}={}", name, size)});
    return workload;
  } catch (const util::InputError& error) {
    throw util::InputError("cannot use '{}' as an ONNX model: {}.", file, error.what());
  }
}

}  // namespace upgate::workloads
