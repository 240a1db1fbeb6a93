#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

// The table of data types. A new type is one row here, and its bit conversion in the worker.
// The worker is compiled with this file, so the file uses the standard library only.
namespace upgate::cases {

struct DataType {
  std::string_view name;       // the same in benchdnn, in verbose logs and in oneDNN's APIs
  std::string_view onnx_name;  // in ONNX's TensorProto.DataType; empty if models do not map to it
  std::size_t bits;
  double lowest, highest;  // the finite range
  double precision = 0;    // one step, relative to the value; 0 for integers
  double smallest = 0;     // a float below this may be flushed to zero

  [[nodiscard]] constexpr bool is_integer() const { return precision == 0; }
  [[nodiscard]] constexpr bool is_unsigned() const { return lowest == 0; }
  // Whether it is a narrow integer that stands for real numbers, through scales and zero points.
  [[nodiscard]] constexpr bool is_quantised() const { return is_integer() && bits <= 8; }
};

// In the order in which error messages list them.
inline constexpr auto data_type_table = std::to_array<DataType>({
    {"f32", "FLOAT", 32, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max(),
     0x1p-23, 1e-30},
    {"bf16", "BFLOAT16", 16, -3.38e38, 3.38e38, 0x1p-7, 1e-30},
    {"f16", "FLOAT16", 16, -65504, 65504, 0x1p-10, 0x1p-14},
    {"s32", "INT32", 32, INT32_MIN, INT32_MAX},
    {"s8", "INT8", 8, INT8_MIN, INT8_MAX},
    {"u8", "UINT8", 8, 0, UINT8_MAX},
    {"s4", "", 4, -8, 7},
    {"u4", "", 4, 0, 15},
    {"f8_e5m2", "", 8, -57344, 57344, 0x1p-2, 0x1p-14},
    {"f8_e4m3", "", 8, -448, 448, 0x1p-3, 0x1p-6},
    {"f4_e2m1", "", 4, -6, 6, 0x1p-1, 0x1p-2},
    {"f4_e3m0", "", 4, -16, 16, 1, 0x1p-2},
    {"e8m0", "", 8, 0x1p-127, 0x1p127, 1, 1e-30},
    {"f64", "", 64, std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max(),
     0x1p-52, 1e-30},
});

// Null for a type that upgate does not run.
[[nodiscard]] constexpr const DataType* find_data_type(std::string_view name) {
  const auto found = std::ranges::find(data_type_table, name, &DataType::name);
  return found == data_type_table.end() ? nullptr : &*found;
}

// Throws std::out_of_range for a type that upgate does not run. A parsed case has no such type.
[[nodiscard]] inline const DataType& data_type(std::string_view name) {
  if (const auto* type = find_data_type(name)) return *type;
  throw std::out_of_range("there is no data type named " + std::string(name));
}

}  // namespace upgate::cases
