// Models of one node that its schema allows, and no exporter would write.
#pragma once
#include <onnx/defs/schema.h>

#include <array>
#include <random>

namespace upgate::test {

class OddModels {
 public:
  explicit OddModels(unsigned seed) : random_(seed) {}

  onnx::ModelProto of(const onnx::OpSchema& schema) {
    onnx::ModelProto model;
    model.set_ir_version(onnx::IR_VERSION);
    model.add_opset_import()->set_version(schema.since_version());
    auto& graph = *model.mutable_graph();
    auto& node = *graph.add_node();
    node.set_op_type(schema.Name());
    usual_rank_ = below(6);
    for (int left = between(schema.min_input(), schema.max_input()); left > 0; --left) {
      node.add_input(below(12) == 0 ? "" : "in" + std::to_string(left));
      add_operand(graph, "in" + std::to_string(left));
    }
    for (int left = between(schema.min_output(), schema.max_output()); left > 0; --left)
      node.add_output(below(12) == 0 ? "" : "out" + std::to_string(left));
    for (const auto& [name, allowed] : schema.attributes()) {
      if (allowed.required || below(3) == 0) fill(*node.add_attribute(), allowed);
    }
    return model;
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  int between(int least, int most) { return least + below(std::min(most - least, 8) + 1); }
  int length() { return below(2) == 0 ? below(3) : std::max(usual_rank_ - 2, 0) * (1 + below(2)); }

  std::int64_t number() {
    constexpr std::array<std::int64_t, 7> edges{-1, -2, -7, 7, INT32_MAX, INT64_MAX, INT64_MIN};
    return below(4) == 0 ? edges.at(below(edges.size())) : below(4);
  }

  void fill(onnx::TensorProto& tensor) {
    const bool is_real = below(2) == 0;
    tensor.set_data_type(is_real ? onnx::TensorProto::FLOAT : onnx::TensorProto::INT64);
    int count = 1;
    for (int left = below(2) == 0 ? usual_rank_ : below(3); left > 0; --left) {
      const int size = below(12) == 0 ? 0 : 1 + below(4);
      tensor.add_dims(size);
      count *= size;
    }
    for (count = below(6) == 0 ? 0 : count; count > 0; --count) {
      if (is_real) tensor.add_float_data(static_cast<float>(number()));
      if (!is_real) tensor.add_int64_data(number());
    }
  }

  // A constant, or an input of the same type and shape.
  void add_operand(onnx::GraphProto& graph, const std::string& name) {
    auto& tensor = *graph.add_initializer();
    fill(tensor);
    tensor.set_name(name);
    if (below(2) == 0) return;
    auto& input = *graph.add_input();
    input.set_name(name);
    auto& type = *input.mutable_type()->mutable_tensor_type();
    type.set_elem_type(tensor.data_type());
    auto& shape = *type.mutable_shape();
    for (const auto size : tensor.dims()) shape.add_dim()->set_dim_value(size);
    graph.mutable_initializer()->RemoveLast();
  }

  void fill(onnx::AttributeProto& attribute, const onnx::OpSchema::Attribute& allowed) {
    using Type = onnx::AttributeProto;
    constexpr std::array texts{"",       "SAME_UPPER", "bidirectional", "none", "ab,bc->ac",
                               "...a->", "1"};
    attribute.set_name(allowed.name);
    attribute.set_type(allowed.type);
    if (allowed.type == Type::INT) attribute.set_i(number());
    if (allowed.type == Type::FLOAT) attribute.set_f(static_cast<float>(number()));
    if (allowed.type == Type::STRING) attribute.set_s(texts.at(below(texts.size())));
    if (allowed.type == Type::TENSOR) fill(*attribute.mutable_t());
    for (int left = length(); left > 0; --left) {
      if (allowed.type == Type::INTS) attribute.add_ints(number());
      if (allowed.type == Type::FLOATS) attribute.add_floats(static_cast<float>(number()));
    }
  }

  std::mt19937 random_;
  int usual_rank_ = 0;
};

}  // namespace upgate::test
