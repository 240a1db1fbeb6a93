#pragma once
#include <set>
#include <string>
#include <string_view>

// Scans JSON without building its values.
namespace upgate::workloads {

// Describes the text up to its first syntax error.
struct JsonOutline {
  std::set<std::string> keys;  // of the outermost object
  bool is_too_deep = false;
  std::size_t end = 0;  // about where reading stopped, in bytes
};

// Takes linear time, and stops at a nesting of over `deepest`.
[[nodiscard]] JsonOutline outline_of(std::string_view text, int deepest);

}  // namespace upgate::workloads
