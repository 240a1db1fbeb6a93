// Pins that a [[pin]] finds by the text around them.
#include <fmt/core.h>

#include <algorithm>

#include "forge/pins/finders.hpp"
#include "forge/pins/options.hpp"
#include "forge/pins/remote_ref.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

// Empty if the line has no version between the two texts.
std::string version_in(std::string_view line, const std::string& before, const std::string& after) {
  const auto at = line.find(before);
  if (at == std::string_view::npos || util::trim(line.substr(0, at)).starts_with('#')) return {};
  line.remove_prefix(at + before.size());
  line.remove_prefix(std::min(line.find_first_not_of(" \t\"'"), line.size()));
  const auto end = after.empty() ? line.size() : line.find(after);
  std::size_t size = 0;
  while (size < std::min(end, line.size()) && util::is_word(line.substr(size, 1), "._-+/${}"))
    ++size;
  return end == std::string_view::npos ? "" : std::string(line.substr(0, size));
}

}  // namespace

std::vector<core::Pin> pattern_pins(const Clone& clone, const std::string& commit,
                                    const core::PinRule& rule) {
  const auto placeholder = rule.pattern.find("{}");
  const auto before = rule.pattern.substr(0, placeholder);
  const auto after = rule.pattern.substr(placeholder + 2);
  const auto name = rule.name.empty() ? rule.pattern : rule.name;
  std::string expression;
  for (const char letter : before)
    expression += util::contains(R"(\^$.|?*+()[{)", {&letter, 1}) ? '.' : letter;

  std::vector<core::Pin> pins;
  for (const auto& file : clone.search(commit, {rule.file}, expression)) {
    const auto lines =
        util::split(util::replace_all(clone.read(commit, file).value_or(""), "\r", "\n"), '\n');
    StatedOptions stated;
    for (const auto& line : lines) stated.add_arguments(line.substr(0, line.find('#')), 1);
    for (const auto& line : lines) {
      const auto version = version_in(line, before, after);
      if (version.empty() || pins.size() > most_pins) continue;
      pins.push_back({file, name,
                      rule.spec.empty() ? "git:" + ref_of_version(version)
                                        : util::replace_all(rule.spec, "{}", version)});
      if (!util::fits_any(rule.spec, {"conda:*", "debian:*", "pypi:*"}))
        pins.back().options = stated.list();
    }
  }
  if (!pins.empty()) return pins;
  return {{.file = rule.file,
           .name = name,
           .problem = fmt::format("no line of {} has '{}'", rule.file, rule.pattern)}};
}

}  // namespace upgate::forge
