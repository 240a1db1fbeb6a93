#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

// Release tags and their version numbers.
namespace upgate::core {

// The version of a tag such as v3.7.2 or v3.8-rc.
struct Version {
  std::array<int, 3> numbers{};
  bool is_formal = false;  // false for a release candidate, a preview or a beta

  [[nodiscard]] std::pair<int, int> series() const { return {numbers[0], numbers[1]}; }
  auto operator<=>(const Version&) const = default;
};

[[nodiscard]] std::optional<Version> version_of_tag(const std::string& tag);
// The tag as upstream spells it: v3.8, not v3.8.0.
[[nodiscard]] std::string tag_of(const Version& version);
// The parts of a text such as "2.36", for sorting. A part that is no number counts as 0.
[[nodiscard]] std::vector<int> numbers_in(const std::string& version);

}  // namespace upgate::core
