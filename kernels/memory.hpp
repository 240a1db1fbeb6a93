#pragma once
#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/plan.hpp"

namespace upgate::kernels {

// What the library reports, which for blocked layouts is more than the elements need.
std::size_t size_of(const Layout& layout);

struct Memory {
  Memory(Layout with_layout, Buffer in_buffer);

  Layout layout;
  Buffer buffer;
  std::shared_ptr<dnnl_memory> handle;
};

// The operand with its pattern, reordered into its layout as a framework would do it.
Memory materialise(const Operand& operand);
// In logical order.
std::vector<float> read_values(const Memory& memory, const core::Dims& dims);

}  // namespace upgate::kernels
