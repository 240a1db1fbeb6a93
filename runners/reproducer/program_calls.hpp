#pragma once
#include <functional>
#include <string>

#include "cases/problem.hpp"

// A problem in the words of oneDNN 3's C++ API.
namespace upgate::runners {

// The expression for an operand's memory descriptor, by the operand's name.
using Naming = std::function<std::string(const std::string&)>;

// Such as "convolution_backward_data".
[[nodiscard]] std::string primitive_class(const cases::Problem& problem, bool is_backward);
// The arguments of its primitive_desc. They use `eng`, `attr` and, backwards, `forward`.
[[nodiscard]] std::string constructor_arguments(const cases::Problem& problem, bool is_backward,
                                                const Naming& name);
// Statements that fill in `attr`.
[[nodiscard]] std::string attribute_statements(const cases::Problem& problem, const Naming& name);

// The arguments of a memory::desc.
[[nodiscard]] std::string descriptor_arguments(const cases::Tensor& tensor);
// Such as "DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC" for "scales:src".
[[nodiscard]] std::string argument_macro(const std::string& operand);

}  // namespace upgate::runners
