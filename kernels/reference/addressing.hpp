#pragma once
#include <optional>
#include <span>

#include "kernels/reference/element.hpp"
#include "kernels/reference/inputs.hpp"

// Locates a tensor's elements in memory, so that it is filled and read without the library's help.
namespace upgate::kernels {

struct Addressing {
  struct Block {
    std::size_t axis;
    std::int64_t size;
  };
  Dims dims, padded;
  Dims strides;               // between blocks
  std::vector<Block> blocks;  // the outermost first

  // In elements. Each axis adds its own part.
  [[nodiscard]] std::int64_t offset(std::size_t axis, std::int64_t position) const;
  [[nodiscard]] std::int64_t offset(const Dims& index) const;
  // One past the last element, padding included.
  [[nodiscard]] std::int64_t end() const;

  // Calls `visit` with each offset within `extent`, which is `dims` or `padded`, in logical order.
  template <class Visit>
  void walk(const Dims& extent, const Visit& visit) const {
    const auto last = extent.size() - 1;
    Dims row(blocks.empty() ? 0 : extent[last]);
    for (std::int64_t i = 0; i < std::ssize(row); ++i) row[i] = offset(last, i);
    along(Dims(extent.size()), extent, ~(1 << last), [&](const Dims& index) {
      const auto start = offset(index);
      for (std::int64_t i = 0; i < extent[last]; ++i)
        visit(start + (row.empty() ? i * strides[last] : row[i]));
    });
  }
};

// Empty unless the tensor has a valid blocked tag, such as "Acdb48a".
std::optional<Addressing> addressing_by_tag(const cases::Tensor& tensor);

// The byte for memory that holds no value. It makes a NaN in a float output. Elsewhere it makes a
// large finite number, since a kernel may load it and multiply it by 0.
std::byte filler_of(const Operand& operand);
// What the element at this offset holds if its memory has only the filler.
Element::Code filler_code(const Operand& operand, std::int64_t offset);

// Writes the operand's pattern, or else the filler. Padding gets zeros, and the gaps between
// strided elements get the filler.
void fill(const Operand& operand, const Addressing& addressing, std::span<std::byte> memory);
// The same for a dense tensor in logical order, and quicker.
void fill_dense(const Pattern& pattern, const Element& element, std::span<std::byte> memory);

}  // namespace upgate::kernels
