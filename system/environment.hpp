#pragma once
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

namespace upgate::system {

// Reads an environment variable. An empty value counts as unset.
[[nodiscard]] inline std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

[[nodiscard]] inline std::map<std::string, std::string> all_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace upgate::system
