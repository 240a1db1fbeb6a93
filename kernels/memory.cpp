#include "kernels/memory.hpp"

#include <array>
#include <cstring>

namespace upgate::kernels {
namespace {

void copy(const Memory& from, const Memory& to) {
  const auto description = make("creating a reorder of the data", dnnl_primitive_desc_destroy,
                                dnnl_reorder_primitive_desc_create, from.layout.get(), engine(),
                                to.layout.get(), engine(), nullptr);
  const auto reorder = make("creating a reorder of the data", dnnl_primitive_destroy,
                            dnnl_primitive_create, description.get());
  const std::array<dnnl_exec_arg_t, 2> arguments{
      {{DNNL_ARG_FROM, from.handle.get()}, {DNNL_ARG_TO, to.handle.get()}}};
  check(dnnl_primitive_execute(reorder.get(), stream(), arguments.size(), arguments.data()),
        "reordering the data");
  check(dnnl_stream_wait(stream()), "reordering the data");
}

Memory blank(const Layout& layout) { return {layout, allocate(size_of(layout))}; }

}  // namespace

std::size_t size_of(const Layout& layout) { return dnnl_memory_desc_get_size(layout.get()); }

Memory::Memory(Layout with_layout, Buffer in_buffer)
    : layout(std::move(with_layout)),
      buffer(std::move(in_buffer)),
      handle(make("creating a memory", dnnl_memory_destroy, dnnl_memory_create, layout.get(),
                  engine(), buffer.get())) {}

Memory materialise(const Operand& operand) {
  if (operand.pattern.empty()) return blank(operand.layout);
  const auto& tensor = operand.tensor;
  const auto dense_layout = layout_of(plain(tensor.dims, tensor.type));
  const bool is_dense = dnnl_memory_desc_equal(dense_layout.get(), operand.layout.get()) != 0 &&
                        size_of(dense_layout) == size_of(operand.layout);
  // The one that stays comes first, so that the other leaves no hole.
  auto memory = blank(operand.layout);
  const auto dense = is_dense ? memory : blank(dense_layout);
  write_pattern(operand.pattern, tensor.type, dense.buffer.get(), size_of(dense_layout));
  if (!is_dense) copy(dense, memory);
  return memory;
}

std::vector<float> read_values(const Memory& memory, const core::Dims& dims) {
  const auto dense = blank(layout_of(plain(dims, "f32")));
  copy(memory, dense);
  std::vector<float> values(core::product(dims));
  std::memcpy(values.data(), dense.buffer.get(), values.size() * sizeof(float));
  return values;
}

}  // namespace upgate::kernels
