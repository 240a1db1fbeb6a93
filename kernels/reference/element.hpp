#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "cases/data_types.hpp"

// Reads and writes the elements of each data type. Offsets count elements, since two elements of 4
// bits share a byte. The first of them is in its low half.
namespace upgate::kernels {

struct Element : cases::DataType {
  using Code = std::uint64_t;  // an element's bits

  double (*decode)(Code);
  Code (*encode)(float);  // rounds to the nearest; a finite value must be in the type's range

  [[nodiscard]] Code code_at(const std::byte* memory, std::int64_t offset) const {
    if (bits == 4) return std::to_integer<Code>(memory[offset / 2]) >> (offset % 2 * 4) & 0xfU;
    return bits == 32   ? load<std::uint32_t>(memory, offset)
           : bits == 16 ? load<std::uint16_t>(memory, offset)
           : bits == 8  ? load<std::uint8_t>(memory, offset)
                        : load<Code>(memory, offset);
  }
  void set_code(std::byte* memory, std::int64_t offset, Code code) const {
    if (bits == 32) return store<std::uint32_t>(memory, offset, code);
    if (bits == 16) return store<std::uint16_t>(memory, offset, code);
    if (bits == 8) return store<std::uint8_t>(memory, offset, code);
    if (bits == 64) return store<Code>(memory, offset, code);
    const auto shift = offset % 2 * 4;
    const auto other_half = load<std::uint8_t>(memory, offset / 2) & (0xf0U >> shift);
    store<std::uint8_t>(memory, offset / 2, other_half | (code & 0xfU) << shift);
  }

  [[nodiscard]] double read(const std::byte* memory, std::int64_t offset) const {
    return decode(code_at(memory, offset));
  }
  // The value that the type holds in place of this one.
  [[nodiscard]] float nearest(float value) const;
  [[nodiscard]] std::size_t bytes_of(std::int64_t count) const { return (count * bits + 7) / 8; }

 private:
  template <class Stored>
  static Code load(const std::byte* memory, std::int64_t offset) {
    Stored stored{};
    std::memcpy(&stored, memory + offset * sizeof stored, sizeof stored);
    return stored;
  }
  template <class Stored>
  static void store(std::byte* memory, std::int64_t offset, Code code) {
    const auto stored = static_cast<Stored>(code);
    std::memcpy(memory + offset * sizeof stored, &stored, sizeof stored);
  }
};

// Throws std::out_of_range for a name that cases/data_types.hpp does not list.
const Element& element_of(const std::string& type);

}  // namespace upgate::kernels
