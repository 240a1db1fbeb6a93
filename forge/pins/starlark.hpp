#pragma once
#include <map>
#include <string>
#include <vector>

#include "util/aliases.hpp"

// Reads the rules of a Bazel file without running it.
namespace upgate::forge {

// A call's keyword arguments, each as the texts that it holds.
using Keywords = std::map<std::string, Strings>;

// The calls that have a `name`. It follows variables, +, % and format, and replaces any other call
// by its arguments. A value that it cannot know becomes ${NAME}.
[[nodiscard]] std::vector<Keywords> named_calls(const std::string& text);

}  // namespace upgate::forge
