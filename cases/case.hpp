#pragma once
#include <string>
#include <string_view>

#include "cases/problem.hpp"

namespace upgate::cases {

struct Case {
  // A benchdnn line with its options in one order, without defaults and without a name.
  // It parses to the same case.
  std::string id;
  Problem problem;
};

// Reads a benchdnn-style line of any release, as it was pasted, with benchdnn's defaults. Throws
// CaseError with the valid choices.
[[nodiscard]] Case parse_case(std::string_view line);

// "conv", "matmul", ...
[[nodiscard]] bool is_driver(const std::string& name);
// Whether its attributes may name weights, as "wei".
[[nodiscard]] bool has_weights(std::string_view driver);

[[nodiscard]] double multiply_adds(const Problem& problem);

}  // namespace upgate::cases
