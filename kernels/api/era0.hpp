#pragma once
#include <algorithm>
#include <utility>

#include "kernels/api/operations.hpp"
#include "kernels/api/output_scales.hpp"

// MKL-DNN 0.x: a layout is one of a fixed list, memories are primitives that are bound in a fixed
// order at creation, and a stream runs a list of primitives.
namespace upgate::kernels::era {

// "acdb" is "nhwc" for data, and "ohwi" for weights.
inline std::string format_of(const Operand& operand, const cases::Problem& problem) {
  const auto& [dims, type, tag, strides] = operand.tensor;
  if (find_enumerator("memory_format_t", tag)) return tag;
  if (dims.size() == 1) return "x";
  const bool is_weights =
      operand.name.ends_with("weights") || operand.name.ends_with("weights_iter");
  if (problem.kind == "rnn" && tag == "bac") return "ntc";
  if (problem.kind == "rnn")
    return is_weights ? "ldigo" : dims.size() == 3 ? "tnc" : dims.size() == 4 ? "ldgo" : "ldsnc";
  const bool grouped = is_weights && dims.size() > problem.sources[0].dims.size();
  // A reorder's tensors count as data, unless only weights have such a layout.
  for (const std::string front : {grouped ? "goi" : is_weights ? "oi" : "nc", "oi", "goi"}) {
    const auto spatial = dims.size() - front.size();
    if (spatial > 3) continue;
    const auto letters = front + std::string("dhw").substr(3 - spatial);
    auto format = tag;
    for (char& letter : format) {
      const std::size_t axis = std::tolower(letter) - 'a';
      if (axis < letters.size())
        letter = static_cast<char>(letters[axis] + (letter - std::tolower(letter)));
    }
    if (find_enumerator("memory_format_t", format) || problem.kind != "reorder") return format;
  }
  return tag;
}

Layout layout_of(const Operand& operand, const cases::Problem& problem) {
  const auto& tensor = operand.tensor;
  const auto rank = tensor.dims.size();
  const auto name = format_of(operand, problem);
  const auto strides = strides_of(tensor);
  // Only a reorder is sure to understand a layout that has no name.
  const bool by_strides =
      !tensor.strides.empty() ||
      (problem.kind == "reorder" && !strides.empty() && !find_enumerator("memory_format_t", name));
  dnnl_memory_desc_t layout{};
  const int format = by_strides ? dnnl_any : enumerator("memory_format_t", name, "layout");
  check(dnnl_memory_desc_init(&layout, static_cast<int>(rank), Sizes(tensor.dims),
                              type_named(tensor.type), static_cast<dnnl_memory_format_t>(format)),
        "describing a tensor");
  if (!by_strides) return copy_layout(&layout);
  layout.format = dnnl_blocked;
  auto& blocking = layout.layout_desc.blocking = {};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    blocking.block_dims[axis] = 1;
    blocking.strides[0][axis] = strides[axis];
    blocking.strides[1][axis] = 1;
    blocking.padding_dims[axis] = layout.dims[axis];
  }
  return copy_layout(&layout);
}

inline Description describe_memory(LayoutData* layout) {
  return make("describing a tensor", dnnl_primitive_desc_destroy, dnnl_memory_primitive_desc_create,
              layout, engine());
}

std::size_t size_of(const Layout& layout) {
  if (layout->format == dnnl_any || layout->format == dnnl_format_undef) return 0;
  return dnnl_memory_primitive_desc_get_size(describe_memory(layout.get()).get());
}

bool are_same(const Layout& one, const Layout& other) {
  return size_of(one) > 0 && size_of(one) == size_of(other) &&
         dnnl_memory_primitive_desc_equal(describe_memory(one.get()).get(),
                                          describe_memory(other.get()).get()) != 0;
}

std::optional<Addressing> addressing_of(const Layout& layout) {
  const auto name = enumerator_name("memory_format_t", layout->format);
  if (name.find('_') != std::string::npos) return std::nullopt;  // packed, or with a compensation
  const auto& blocking = layout->layout_desc.blocking;
  const auto list = [&](const auto* sizes) { return cases::Dims(sizes, sizes + layout->ndims); };
  Addressing addressing{list(layout->dims), list(blocking.padding_dims), list(blocking.strides[0])};
  for (std::size_t axis = 0; axis < addressing.dims.size(); ++axis) {
    if (blocking.block_dims[axis] > 1)
      addressing.blocks.push_back({axis, blocking.block_dims[axis]});
  }
  std::ranges::sort(addressing.blocks, std::greater{},
                    [&](auto block) { return blocking.strides[1][block.axis]; });
  // The descriptor has no room for the third block of a name such as OIhw8i16o2i.
  std::size_t blocks = 0;
  for (std::size_t i = 1; i < name.size(); ++i)
    blocks += std::isdigit(name[i - 1]) != 0 && std::isdigit(name[i]) == 0 ? 1 : 0;
  if (blocks != addressing.blocks.size()) return std::nullopt;
  return addressing;
}

// An LSTM's two states are one tensor, with an axis for the state. Other cells have that axis too.
inline void stack_states(Plan& plan) {
  const auto& shape = plan.problem.recurrence;
  const bool is_lstm = plan.problem.algorithm == "vanilla_lstm";
  // The headers do not show the order of the gates. Today's order came with the shuffle primitive.
  if (is_lstm && !exists(::dnnl_shuffle_forward_desc_init))
    throw Missing("this version's LSTM has its gates in another order");
  if (shape.has_gaps) throw Missing("this version's RNN has no strides");
  if (shape.peephole || shape.projection)
    throw Missing("this version's LSTM has no peephole or projection");
  if (is_lstm &&
      (shape.state_type != shape.cell_type || shape.state_channels != shape.hidden_channels))
    throw Missing("this version's LSTM needs one type and size for its two states");
  for (const std::string name : {"src_iter", "dst_iter", "diff_src_iter", "diff_dst_iter"}) {
    std::vector parts{name, name + "_c"};
    parts.resize(is_lstm ? 2 : 1);
    if (const auto* state = plan.find(name)) plan.stack(parts, name, 2, *state);
  }
}

void adapt(Plan& plan) {
  refuse_features_of_3(plan.problem);
  if (!plan.problem.zero_points.empty()) throw Missing("this version has no zero points");
  stack_scale_and_shift(plan);
  if (plan.problem.kind != "rnn") return set_output_scales(plan);
  stack_states(plan);
}

dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index) {
  return append_sum_or_eltwise(post_ops, plan, index);
}

void want_scratchpad(const Attributes& /*attributes*/) {}

inline Description describe_operation(const Plan& plan, const void* operation) {
  return make_description(dnnl_primitive_desc_create_v2, operation, plan.attributes.get(), engine(),
                          plan.hint.get());
}

Description describe_reorder(LayoutData* from, LayoutData* to, const Attributes& attributes) {
  return make_description(dnnl_reorder_primitive_desc_create_v2, describe_memory(from).get(),
                          describe_memory(to).get(), attributes.get());
}

inline Description recurrent(const Plan& p) {
  const auto& name = p.problem.algorithm;
  const auto& activation = p.problem.recurrence.activation;
  dnnl_rnn_cell_desc_t cell{};
  check(dnnl_rnn_cell_desc_init(
            &cell, algorithm_named(name == "lbr_gru" ? "gru_linear_before_reset" : name),
            activation.empty() ? dnnl_alg_kind_undef : algorithm_named(activation),
            activation == "eltwise_relu" ? unsigned{dnnl_rnn_cell_with_relu} : 0U, p.problem.alpha,
            0),
        "creating the primitive");
  return describe_cell(p, dnnl_rnn_forward_desc_init, dnnl_rnn_backward_desc_init,
                       std::tuple(&cell, p.direction()), std::tuple());
}

Description of_parts(const Plan& p, auto function, auto how) {
  if (!p.problem.scales.empty() || !p.problem.post_ops.empty())
    throw Missing("this version's " + p.problem.kind + " has no attributes");
  std::vector<Description> owned;
  std::vector<const_dnnl_primitive_desc_t> parts;
  for (const auto* part : p.parts())
    parts.push_back(owned.emplace_back(describe_memory(part)).get());
  return make_description(function, p["dst"], static_cast<int>(parts.size()), how, parts.data());
}

const Describers& describers() {
  static const auto all = with_first_operations({{"rnn", recurrent}});
  return all;
}

Layout chosen_layout(const Description& description, const std::string& name) {
  const bool is_second = name.ends_with("_iter");
  const auto query =
      find_enumerator("query_t", "query_" + name.substr(0, name.rfind("_iter")) + "_pd");
  const auto* memory =
      query ? dnnl_primitive_desc_query_pd(description.get(), static_cast<dnnl_query_t>(*query),
                                           is_second ? 1 : 0)
            : nullptr;
  if (memory == nullptr) return nullptr;
  const auto layout = copy_layout(dnnl_primitive_desc_query_memory_d(memory));
  return size_of(layout) == 0 ? nullptr : layout;
}

inline void sort_as_bound(std::vector<Binding>& bindings) {
  using Order = std::vector<std::string_view>;
  const bool is_recurrent = std::ranges::count(bindings, "weights_iter", &Binding::name) > 0;
  const auto order =
      is_recurrent
          ? Order{"src",           "src_iter",     "weights",           "weights_iter",  "bias",
                  "dst",           "dst_iter",     "diff_dst",          "diff_dst_iter", "diff_src",
                  "diff_src_iter", "diff_weights", "diff_weights_iter", "diff_bias"}
          : Order{"src",      "dst",          "mean",      "variance",
                  "diff_dst", "weights",      "bias",      "scale_shift",
                  "diff_src", "diff_weights", "diff_bias", "diff_scale_shift"};
  // The workspace and a sum's parts are not listed, so they come last.
  std::ranges::stable_sort(
      bindings, {}, [&](const Binding& binding) { return std::ranges::find(order, binding.name); });
}

inline Run bind(const Description& description, std::vector<Binding> bindings) {
  sort_as_bound(bindings);
  std::vector<std::shared_ptr<dnnl_primitive>> owned;
  std::vector<dnnl_primitive_at_t> inputs;
  std::vector<const_dnnl_primitive_t> outputs;
  for (const auto& binding : bindings) {
    auto* memory =
        owned
            .emplace_back(make("creating a memory", dnnl_primitive_destroy, dnnl_primitive_create,
                               describe_memory(binding.layout.get()).get(), nullptr, nullptr))
            .get();
    if (binding.data != nullptr)
      check(dnnl_memory_set_data_handle(memory, binding.data), "creating a memory");
    if (binding.written) {
      outputs.push_back(memory);
    } else {
      inputs.push_back(dnnl_primitive_at(memory, 0));
    }
  }
  const auto count = [&](dnnl_query_t query) {
    return dnnl_primitive_desc_query_s32(description.get(), query, 0);
  };
  if (count(dnnl_query_num_of_inputs_s32) > std::ssize(inputs) ||
      count(dnnl_query_num_of_outputs_s32) > std::ssize(outputs))
    throw Missing("this version wants other arguments for it");
  owned.push_back(make("creating the primitive", dnnl_primitive_destroy, dnnl_primitive_create,
                       description.get(), inputs.data(), outputs.data()));
  const auto stream =
      make("creating the stream", dnnl_stream_destroy, dnnl_stream_create, dnnl_eager);
  return [owned, stream, submitted = false]() mutable {
    auto* primitive = owned.back().get();
    check(std::exchange(submitted, true) ? dnnl_stream_rerun(stream.get(), nullptr)
                                         : dnnl_stream_submit(stream.get(), 1, &primitive, nullptr),
          "executing the primitive");
    check(dnnl_stream_wait(stream.get(), 1, nullptr), "executing the primitive");
  };
}

// 0.x creates a primitive only with its memory. This creates one and throws it away, so that the
// time and the failures of creation belong to the "create" step.
Binder create_primitive(const Description& description, const std::vector<Binding>& bindings) {
  era::bind(description, bindings);
  return [description](const std::vector<Binding>& with_data) {
    return era::bind(description, with_data);
  };
}

}  // namespace upgate::kernels::era
