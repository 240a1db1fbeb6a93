#include "kernels/reference/element.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>

namespace upgate::kernels {
namespace {

template <class Stored>
double load(const std::byte* data) {
  Stored stored{};
  std::memcpy(&stored, data, sizeof stored);
  return stored;
}

template <class Stored, class Value = float>
void store(std::byte* data, Value value) {
  const auto stored = static_cast<Stored>(value);
  std::memcpy(data, &stored, sizeof stored);
}

template <class Stored>
Element native(double precision = 0, double smallest = 0) {
  using Limits = std::numeric_limits<Stored>;
  return {sizeof(Stored), precision,    smallest,     Limits::lowest(),
          Limits::max(),  load<Stored>, store<Stored>};
}

std::uint32_t load_half(const std::byte* data) {
  return static_cast<std::uint32_t>(load<std::uint16_t>(data));
}

double load_bf16(const std::byte* data) { return std::bit_cast<float>(load_half(data) << 16U); }

void store_bf16(std::byte* data, float value) {
  store<std::uint16_t>(data, std::bit_cast<std::uint32_t>(value) >> 16U);
}

// An f16's bits, moved into a float's, are its value times this. Not every compiler has _Float16.
constexpr float f16_in_float = 0x1p-112F;

double load_f16(const std::byte* data) {
  const auto bits = load_half(data) & 0x7fffU;
  const double size = bits > 0x7c00U    ? NAN
                      : bits == 0x7c00U ? INFINITY
                                        : std::bit_cast<float>(bits << 13U) / f16_in_float;
  return bits == load_half(data) ? size : -size;
}

void store_f16(std::byte* data, float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value * f16_in_float);
  store<std::uint16_t>(data, (bits >> 16U & 0x8000U) | (bits >> 13U & 0x7fffU));
}

}  // namespace

const Element& element_of(const std::string& type) {
  static const std::map<std::string, Element> elements{
      {"f32", native<float>(0x1p-23, 1e-30)},
      {"bf16", {2, 0x1p-7, 1e-30, -3.38e38, 3.38e38, load_bf16, store_bf16}},
      {"f16", {2, 0x1p-10, 0x1p-14, -65504, 65504, load_f16, store_f16}},
      {"s32", native<std::int32_t>()},
      {"s8", native<std::int8_t>()},
      {"u8", native<std::uint8_t>()}};
  return elements.at(type);
}

}  // namespace upgate::kernels
