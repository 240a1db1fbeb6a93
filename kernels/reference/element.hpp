#pragma once
#include <cstddef>
#include <string>

namespace upgate::kernels {

// A data type, as it lies in memory.
struct Element {
  std::size_t size;
  double precision;        // one step, relative to the value; 0 for integers
  double smallest;         // below this, a float may be flushed to zero
  double lowest, highest;  // finite
  double (*read)(const std::byte*);
  void (*write)(std::byte*, float);  // the value must be exact in the type

  [[nodiscard]] bool is_integer() const { return precision == 0; }
};

// Throws std::out_of_range for a name that cases do not have.
const Element& element_of(const std::string& type);

}  // namespace upgate::kernels
