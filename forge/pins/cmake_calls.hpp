#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "util/aliases.hpp"

// Reads the commands of a CMake file without running it.
namespace upgate::forge {

struct CMakeCall {
  Strings words;   // the command's name in lower case, and then its arguments
  int doubts = 0;  // the if() blocks around it that may or may not be taken
};

// The calls that a build for Linux on that architecture may reach. A condition is judged by the
// platforms that its variables name, such as WIN32, USE_XPU or ASIMD_FOUND.
[[nodiscard]] std::vector<CMakeCall> cmake_calls_for(std::string_view text,
                                                     const std::string& architecture);

}  // namespace upgate::forge
