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
  std::string_view onnx_name;  // in ONNX's TensorProto.DataType
  std::size_t size;            // in bytes
  double lowest, highest;      // the finite range
  double precision = 0;        // one step, relative to the value; 0 for integers
  double smallest = 0;         // a float below this may be flushed to zero

  [[nodiscard]] constexpr bool is_integer() const { return precision == 0; }
  [[nodiscard]] constexpr bool is_unsigned() const { return lowest == 0; }
  // Whether it is a narrow integer that stands for real numbers, through scales and zero points.
  [[nodiscard]] constexpr bool is_quantised() const { return is_integer() && size == 1; }
};

// In the order in which error messages list them.
inline constexpr auto data_type_table = std::to_array<DataType>({
    {"f32", "FLOAT", 4, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max(),
     0x1p-23, 1e-30},
    {"bf16", "BFLOAT16", 2, -3.38e38, 3.38e38, 0x1p-7, 1e-30},
    {"f16", "FLOAT16", 2, -65504, 65504, 0x1p-10, 0x1p-14},
    {"s32", "INT32", 4, INT32_MIN, INT32_MAX},
    {"s8", "INT8", 1, INT8_MIN, INT8_MAX},
    {"u8", "UINT8", 1, 0, UINT8_MAX},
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
