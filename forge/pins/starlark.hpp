#pragma once
#include <map>
#include <string>
#include <vector>

namespace upgate::forge {

// A call's keyword arguments, each as the texts that it holds.
using Keywords = std::map<std::string, std::vector<std::string>>;

// The calls in a Bazel file that have a `name`. Nothing is run: it follows variables, +, % and
// format, and takes any other call for its arguments. What it cannot know reads ${NAME}.
[[nodiscard]] std::vector<Keywords> named_calls(const std::string& text);

}  // namespace upgate::forge
