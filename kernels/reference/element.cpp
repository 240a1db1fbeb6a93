#include "kernels/reference/element.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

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

std::uint32_t load_half(const std::byte* data) {
  return static_cast<std::uint32_t>(load<std::uint16_t>(data));
}

double load_bf16(const std::byte* data) { return std::bit_cast<float>(load_half(data) << 16U); }

void store_bf16(std::byte* data, float value) {
  store<std::uint16_t>(data, std::bit_cast<std::uint32_t>(value) >> 16U);
}

// Not every compiler has _Float16. An f16's bits, shifted into a float, give its value times this.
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

constexpr std::array all_elements{
    Element{*cases::find_data_type("f32"), load<float>, store<float>},
    Element{*cases::find_data_type("bf16"), load_bf16, store_bf16},
    Element{*cases::find_data_type("f16"), load_f16, store_f16},
    Element{*cases::find_data_type("s32"), load<std::int32_t>, store<std::int32_t>},
    Element{*cases::find_data_type("s8"), load<std::int8_t>, store<std::int8_t>},
    Element{*cases::find_data_type("u8"), load<std::uint8_t>, store<std::uint8_t>},
};
static_assert(all_elements.size() == cases::data_type_table.size(),
              "each data type needs a conversion");

}  // namespace

const Element& element_of(const std::string& type) {
  return all_elements.at(std::ranges::find(all_elements, type, &Element::name) -
                         all_elements.begin());
}

}  // namespace upgate::kernels
