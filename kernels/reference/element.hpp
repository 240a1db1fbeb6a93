#pragma once
#include <cstddef>
#include <string>

#include "cases/data_types.hpp"

// Reads and writes the elements of each data type.
namespace upgate::kernels {

struct Element : cases::DataType {
  double (*read)(const std::byte*);
  void (*write)(std::byte*, float);  // the value must be exact in the type
};

// Throws std::out_of_range for a name that cases/data_types.hpp does not list.
const Element& element_of(const std::string& type);

}  // namespace upgate::kernels
