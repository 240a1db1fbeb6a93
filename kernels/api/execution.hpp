#pragma once
#include <algorithm>

#include "kernels/api/shared.hpp"
#include "kernels/api/threading.hpp"

// Runs primitives in 1.0 and later, which pass memory at execution, as numbered arguments.
namespace upgate::kernels::era {

inline Layout copy_layout(LayoutData* layout);

int number_of(std::string name) {
  if (const auto colon = name.find(':'); colon != std::string::npos) {
    const auto kind = name.substr(0, colon);
    const auto rest = name.substr(colon + 1);
    if (kind == "part") return number_of("multiple_src") + std::stoi(rest);
    if (kind == "dw") return number_of("attr_post_op_dw") | number_of(rest);
    if (kind != "binary" && kind != "prelu" && kind != "condition")
      return number_of("attr_" + kind) | number_of(rest);
    return number_of("attr_multiple_post_op_base") * (std::stoi(rest) + 1) |
           number_of(kind == "binary"  ? "src1"
                     : kind == "prelu" ? "weights"
                                       : "src2");
  }
  if (name.ends_with('1') || name.ends_with('2')) name.insert(name.size() - 1, "_");
  std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
  return enumerator("argument", "ARG_" + name, "argument");
}

// Empty unless the tag is a blocked layout for which the library has no name. Logs have such tags.
inline std::optional<Addressing> unnamed_blocking(const cases::Tensor& tensor) {
  if (find_enumerator("format_tag_t", tensor.tag)) return std::nullopt;
  return addressing_by_tag(tensor);
}

std::size_t size_of(const Layout& layout) { return dnnl_memory_desc_get_size(layout.get()); }

bool are_same(const Layout& one, const Layout& other) {
  return dnnl_memory_desc_equal(one.get(), other.get()) != 0 && size_of(one) == size_of(other);
}

void want_scratchpad(const Attributes& attributes) {
  check(dnnl_primitive_attr_set_scratchpad_mode(attributes.get(), dnnl_scratchpad_mode_user),
        "asking for the scratchpad");
}

Description describe_reorder(LayoutData* from, LayoutData* to, const Attributes& attributes) {
  return make_description(dnnl_reorder_primitive_desc_create, from, engine(), to, engine(),
                          attributes.get());
}

Layout chosen_layout(const Description& description, const std::string& name) {
  const auto ask = [&](int query, int index) -> Layout {
    auto* layout =
        dnnl_primitive_desc_query_md(description.get(), static_cast<dnnl_query_t>(query), index);
    return layout == nullptr || dnnl_memory_desc_get_size(layout) == 0 ? nullptr
                                                                       : copy_layout(layout);
  };
  if (const auto query = find_enumerator("query_t", "query_" + name + "_md")) return ask(*query, 0);
  if (name.ends_with("weights_iter"))
    return ask(name == "weights_iter" ? dnnl_query_weights_md : dnnl_query_diff_weights_md, 1);
  return ask(enumerator("query_t", "query_exec_arg_md", "query"), number_of(name));
}

inline std::shared_ptr<dnnl_memory> memory_of(const Binding& binding) {
  constexpr auto action = "creating a memory";
#ifdef UPGATE_HAS_dnnl_memory_create_host_scalar
  if (!binding.host_type.empty()) {
    const auto layout = make(action, dnnl_memory_desc_destroy, dnnl_memory_desc_create_host_scalar,
                             type_named(binding.host_type));
    return make(action, dnnl_memory_destroy, dnnl_memory_create_host_scalar, layout.get(),
                binding.data);
  }
#endif
#ifdef UPGATE_HAS_dnnl_memory_desc_create_with_grouped_encoding
  if (binding.offsets != nullptr) {
    std::array handles{binding.data, binding.offsets};
    return make(action, dnnl_memory_destroy, dnnl_memory_create_v2, binding.layout.get(), engine(),
                2, handles.data());
  }
#endif
  return make(action, dnnl_memory_destroy, dnnl_memory_create, binding.layout.get(), engine(),
              binding.data);
}

// A backward normalisation does not use the shift, but some releases require the shift, and
// others refuse it.
inline bool refuses_shift(const Description& description, const std::vector<Binding>& bindings) {
  return std::ranges::count(bindings, "diff_dst", &Binding::name) > 0 &&
         std::ranges::count(bindings, false, &Binding::written) >
             dnnl_primitive_desc_query_s32(description.get(), dnnl_query_num_of_inputs_s32, 0);
}

Binder create_primitive(const Description& description, const std::vector<Binding>& unbound) {
  const auto primitive = make("creating the primitive", dnnl_primitive_destroy,
                              dnnl_primitive_create, description.get());
  return [primitive, no_shift = refuses_shift(description, unbound)](
             const std::vector<Binding>& bindings) -> Run {
    std::vector<std::shared_ptr<dnnl_memory>> memories;
    std::vector<dnnl_exec_arg_t> arguments;
    for (const auto& binding : bindings) {
      if (binding.name == "offsets" || (no_shift && binding.name == "shift")) continue;
      memories.push_back(memory_of(binding));
      arguments.push_back({number_of(binding.name), memories.back().get()});
    }
    return [primitive, memories, arguments] {
      check(dnnl_primitive_execute(primitive.get(), stream(), static_cast<int>(arguments.size()),
                                   arguments.data()),
            "executing the primitive");
      check(dnnl_stream_wait(stream()), "executing the primitive");
    };
  };
}

}  // namespace upgate::kernels::era
