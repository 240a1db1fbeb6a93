#pragma once
#include "kernels/api/execution.hpp"

// The layouts of oneDNN 3.x, whose memory descriptors are opaque. This era's calls are in
// kernels/primitives and kernels/attributes.cpp.

// Every 3.x library exports this for benchdnn, but no header declares it.
extern "C" [[gnu::weak]] dnnl_status_t dnnl_memory_desc_create_with_string_tag(
    dnnl_memory_desc_t*, int, const dnnl_dims_t, dnnl_data_type_t, const char*);

namespace upgate::kernels::era {

inline Layout copy_layout(LayoutData* layout) {
  return make("describing a tensor", dnnl_memory_desc_destroy, dnnl_memory_desc_clone, layout);
}

Layout layout_of(const Operand& operand, const cases::Problem& /*problem*/) {
  const auto& tensor = operand.tensor;
  const auto with = [&](auto create, auto arrangement) {
    return make("describing a tensor", dnnl_memory_desc_destroy, create,
                static_cast<int>(tensor.dims.size()), tensor.dims.data(), type_named(tensor.type),
                arrangement);
  };
  if (const auto strides = strides_of(tensor); !strides.empty())
    return with(dnnl_memory_desc_create_with_strides, strides.data());
  if (unnamed_blocking(tensor) && dnnl_memory_desc_create_with_string_tag != nullptr)
    return with(dnnl_memory_desc_create_with_string_tag, tensor.tag.c_str());
  const int tag =
      enumerator("format_tag_t", tensor.tag == "any" ? "format_tag_any" : tensor.tag, "layout");
  return with(dnnl_memory_desc_create_with_tag, static_cast<dnnl_format_tag_t>(tag));
}

std::optional<Addressing> addressing_of(const Layout& layout) {
  const auto ask = [&](dnnl_query_t query, auto answer) {
    check(dnnl_memory_desc_query(layout.get(), query, static_cast<void*>(&answer)),
          "asking about a layout");
    return answer;
  };
  const auto list = [&](dnnl_query_t query, dnnl_query_t length) {
    const auto* sizes = *ask(query, static_cast<const dnnl_dims_t*>(nullptr));
    return cases::Dims(sizes, sizes + ask(length, 0));
  };
  if (ask(dnnl_query_format_kind, dnnl_format_kind_undef) != dnnl_blocked) return std::nullopt;
  Addressing addressing{list(dnnl_query_dims, dnnl_query_ndims_s32),
                        list(dnnl_query_padded_dims, dnnl_query_ndims_s32),
                        list(dnnl_query_strides, dnnl_query_ndims_s32)};
  const auto axes = list(dnnl_query_inner_idxs, dnnl_query_inner_nblks_s32);
  const auto sizes = list(dnnl_query_inner_blks, dnnl_query_inner_nblks_s32);
  for (std::size_t i = 0; i < axes.size(); ++i)
    addressing.blocks.push_back({static_cast<std::size_t>(axes[i]), sizes[i]});
  return addressing;
}

}  // namespace upgate::kernels::era
