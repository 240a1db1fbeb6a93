#pragma once
#include <functional>
#include <string>

#include "cases/problem.hpp"

// Writes a problem as calls of oneDNN 3's C++ API, for the program of a bug report.
namespace upgate::cases {

// The arguments of a primitive_desc's constructor, between the engine and the attributes, as lists
// of words. A word is one of the problem's values (see values_of) or else the name of an operand.
struct Signature {
  std::string forward;
  std::string backward;          // empty if there is no backward pass
  std::string last;              // the arguments that end every list
  std::string backward_weights;  // empty unless the weights' gradient is a primitive of its own
  std::string stem;              // of the class's name, if that is not the primitive's library_name
  std::string refusal;           // why no program can be written for the problem, if so
};

[[nodiscard]] Signature signature_of(const Problem& problem);

// Gives the expression for an operand's memory descriptor, from the operand's name.
using Naming = std::function<std::string(const std::string&)>;

// Such as "convolution_backward_data".
[[nodiscard]] std::string primitive_class(const Problem& problem, bool is_backward);
// The arguments of the primitive_desc. They use the variables `eng`, `attr` and `forward`.
[[nodiscard]] std::string constructor_arguments(const Problem& problem, bool is_backward,
                                                const Naming& name);
// Statements that fill in `attr`.
[[nodiscard]] std::string attribute_statements(const Problem& problem, const Naming& name);

// The arguments of a memory::desc.
[[nodiscard]] std::string descriptor_arguments(const Tensor& tensor);
// Such as "DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC" for "scales:src".
[[nodiscard]] std::string argument_macro(const std::string& operand);
[[nodiscard]] std::string float_literal(float value);

}  // namespace upgate::cases
