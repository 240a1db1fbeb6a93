#pragma once
#include <string>
#include <string_view>

#include "cases/problem.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"

// A case is one primitive problem. It is typed, stored and sent as a benchdnn-style line.
namespace upgate::cases {

struct Case {
  // The line in its shortest form: options in a fixed order, no defaults and no name.
  // Parsing the id gives the same case.
  std::string id;
  Problem problem;
};

// A case is refused because it asks for a GPU.
struct GpuCaseError : util::CaseError {
  using CaseError::CaseError;
};

// Reads a benchdnn-style line of any release, as it was pasted, with benchdnn's defaults. Throws
// CaseError with the valid choices.
[[nodiscard]] Case parse_case(std::string_view line);

// The words of a case's id, without the options that only upgate takes.
[[nodiscard]] Strings benchdnn_words(const std::string& id);

// "--conv" for a convolution's line.
[[nodiscard]] std::string primitive_of(const std::string& line);
// "weights" or "data" for the line of a backward pass, and otherwise "".
[[nodiscard]] const char* gradient_of(const std::string& line);

// The type of the weights that the problem multiplies by; empty if it has none.
[[nodiscard]] const std::string& weights_type(const Problem& problem);

[[nodiscard]] double multiply_adds(const Problem& problem);

}  // namespace upgate::cases
