#pragma once
#include <algorithm>
#include <string>

// Reads the library's names of implementations. The worker is compiled with this file.
namespace upgate::cases {

// Whether it is a reference implementation, such as "ref:any", "ref_int8:any", "bnorm_ref:any",
// "gemm:ref" and "conv:any+ref:any".
[[nodiscard]] inline bool is_reference(std::string implementation) {
  std::ranges::replace_if(
      implementation, [](char c) { return c == ':' || c == '+' || c == '_'; }, ' ');
  return (' ' + implementation + ' ').find(" ref ") != std::string::npos;
}

}  // namespace upgate::cases
