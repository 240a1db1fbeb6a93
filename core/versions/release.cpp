#include "core/versions/release.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace upgate::core {

std::optional<Version> version_of_tag(const std::string& tag) {
  if (!tag.starts_with('v')) return std::nullopt;
  const auto parts = util::split(tag.substr(1, tag.find('-') - 1), '.');
  Version version{.is_formal = !util::contains(tag, "-")};
  if (parts.size() > version.numbers.size()) return std::nullopt;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto number = util::parse_number<int>(parts[index]);
    if (!number) return std::nullopt;
    version.numbers.at(index) = *number;
  }
  return version;
}

std::vector<int> numbers_in(const std::string& version) {
  return util::map(util::split(version, '.'),
                   [](auto& part) { return util::parse_number<int>(part).value_or(0); });
}

std::string tag_of(const Version& version) {
  const auto [major, minor, patch] = version.numbers;
  return fmt::format("v{}.{}{}", major, minor, patch == 0 ? "" : fmt::format(".{}", patch));
}

}  // namespace upgate::core
