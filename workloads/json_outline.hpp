#pragma once
#include <set>
#include <string>
#include <string_view>

namespace upgate::workloads {

// What can be said of JSON without building its values, as far as it is well formed.
struct JsonOutline {
  std::set<std::string> keys;  // of the outermost object
  bool is_too_deep = false;
  std::size_t end = 0;  // about where reading stopped, in bytes
};

// Takes linear time, and stops at a nesting of over `deepest`.
[[nodiscard]] JsonOutline outline_of(std::string_view text, int deepest);

}  // namespace upgate::workloads
