#pragma once
#include "cases/case.hpp"

// Writes strided tensors without working out their strides.
namespace upgate::cases {

// Like parse_case(), but --gaps=SRC:WEI:DST becomes --strides. A part is empty, or opens a gap in
// the plain layout that its tag gives: "1+3" makes the second innermost stride 3 longer, and "2*2"
// doubles the third.
[[nodiscard]] Case parse_with_gaps(const std::string& line);

}  // namespace upgate::cases
