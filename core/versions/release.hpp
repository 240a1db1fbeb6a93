#pragma once
#include <array>
#include <optional>
#include <string>

namespace upgate::core {

// Of a tag such as v3.7.2 or v3.8-rc.
struct Version {
  std::array<int, 3> numbers{};
  bool is_formal = false;  // no candidate, preview or beta

  [[nodiscard]] std::pair<int, int> series() const { return {numbers[0], numbers[1]}; }
  auto operator<=>(const Version&) const = default;
};

[[nodiscard]] std::optional<Version> version_of_tag(const std::string& tag);
// As upstream spells it: v3.8, and not v3.8.0.
[[nodiscard]] std::string tag_of(const Version& version);

}  // namespace upgate::core
