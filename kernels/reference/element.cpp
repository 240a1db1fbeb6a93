#include "kernels/reference/element.hpp"

#include <bit>
#include <cmath>

namespace upgate::kernels {
namespace {
using Code = Element::Code;

template <class Value, class Bits>
constexpr Element native(std::string_view name) {
  return {*cases::find_data_type(name),
          [](Code code) -> double { return std::bit_cast<Value>(static_cast<Bits>(code)); },
          [](float value) -> Code {
            return std::bit_cast<Bits>(
                static_cast<Value>(std::is_integral_v<Value> ? std::nearbyint(value) : value));
          }};
}

template <int sign_bit>
constexpr Element nibble(std::string_view name) {
  return {*cases::find_data_type(name),
          [](Code code) -> double { return static_cast<int>(code ^ sign_bit) - sign_bit; },
          [](float value) { return static_cast<Code>(std::llrint(value)) & 0xfU; }};
}

// What a float's highest codes mean.
enum class Top { infinity_and_nans, one_nan, numbers };

template <int exponent_bits, int mantissa_bits, Top top>
struct NarrowFloat {
  static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
  static constexpr Code sign = 1U << (exponent_bits + mantissa_bits), unit = 1U << mantissa_bits;
  static constexpr Code infinity = sign - unit;

  static double decode(Code code) {
    const auto size = code & (sign - 1);
    const auto exponent = static_cast<int>(size / unit);
    double value = std::ldexp(static_cast<double>(size % unit + (exponent > 0 ? unit : 0)),
                              std::max(exponent, 1) - bias - mantissa_bits);
    if (top == Top::infinity_and_nans && size >= infinity)
      value = size == infinity ? INFINITY : NAN;
    if (top == Top::one_nan && size == sign - 1) value = NAN;
    return size == code ? value : -value;
  }

  // A mantissa that rounds up to the next power of two carries into the exponent by itself.
  static Code encode(float value) {
    const Code signed_zero = std::signbit(value) ? sign : 0;
    if (std::isinf(value)) return signed_zero | infinity;
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const auto steps = std::llrint(std::ldexp(std::abs(double{value}), mantissa_bits - exponent));
    return signed_zero | ((exponent + bias - 1) * unit + steps);
  }
};

template <int exponent_bits, int mantissa_bits, Top top = Top::infinity_and_nans>
constexpr Element narrow_float(std::string_view name) {
  using Format = NarrowFloat<exponent_bits, mantissa_bits, top>;
  return {*cases::find_data_type(name), Format::decode, Format::encode};
}

constexpr Element power_of_two(std::string_view name) {
  return {
      *cases::find_data_type(name),
      [](Code code) { return code == 0xff ? NAN : std::ldexp(1., static_cast<int>(code) - 127); },
      [](float value) -> Code { return std::ilogb(value) + 127; }};
}

constexpr std::array all_elements{
    native<float, std::uint32_t>("f32"),
    narrow_float<8, 7>("bf16"),
    narrow_float<5, 10>("f16"),
    native<std::int32_t, std::uint32_t>("s32"),
    native<std::int8_t, std::uint8_t>("s8"),
    native<std::uint8_t, std::uint8_t>("u8"),
    nibble<8>("s4"),
    nibble<0>("u4"),
    narrow_float<5, 2>("f8_e5m2"),
    narrow_float<4, 3, Top::one_nan>("f8_e4m3"),
    narrow_float<2, 1, Top::numbers>("f4_e2m1"),
    narrow_float<3, 0, Top::numbers>("f4_e3m0"),
    power_of_two("e8m0"),
    native<double, std::uint64_t>("f64"),
};
static_assert(all_elements.size() == cases::data_type_table.size(),
              "each data type needs a conversion");

}  // namespace

float Element::nearest(float value) const {
  if (std::isinf(value)) return value;
  return static_cast<float>(
      decode(encode(static_cast<float>(std::clamp<double>(value, lowest, highest)))));
}

const Element& element_of(const std::string& type) {
  return all_elements.at(std::ranges::find(all_elements, type, &Element::name) -
                         all_elements.begin());
}

}  // namespace upgate::kernels
