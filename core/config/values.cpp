#include "core/config/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace upgate::core::config {

// The parser recurses once for each part of a dotted key, so a long line could exhaust the stack.
constexpr std::size_t longest_policy_line = 4096;

void refuse(const toml::node& node, const std::string& message) {
  throw Mistake{node.source().begin.line, message};
}

std::string unknown(std::string_view noun, std::string_view typed, const Strings& valid) {
  return fmt::format("unknown {} '{}'. Did you mean '{}'?\nValid here: {}.", noun, typed,
                     util::nearest(util::normal(typed), valid), util::join(valid, ", "));
}

void read_table(const toml::node& node, const Keys& keys) {
  const auto names = util::map(keys, &Keys::value_type::first);
  const auto* table = node.as_table();
  if (table == nullptr)
    refuse(node, "expected a [table] with some of: " + util::join(names, ", ") + ".");
  std::set<std::string> seen;
  for (const auto& [key, value] : *table) {
    const auto line = key.source().begin.line;
    const auto found = std::ranges::find(keys, util::normal(key), &Keys::value_type::first);
    if (found == keys.end()) throw Mistake{line, unknown("key", key, names)};
    if (!seen.insert(found->first).second)
      throw Mistake{line, fmt::format("'{}' is given twice. Keep one.", found->first)};
    found->second(value);
  }
}

ValueReader each_entry(const ValueReader& read) {
  return [read](const toml::node& node) {
    if (!node.is_array()) return read(node);
    for (const auto& entry : *node.as_array()) read(entry);
  };
}

std::string text_of(const toml::node& node) {
  auto text = util::trim(node.value_or(std::string()));
  if (text.empty()) refuse(node, "expected some text in quotes.");
  return text;
}

bool flag_of(const toml::node& node) {
  if (!node.is_boolean()) refuse(node, "expected true or false, without quotes.");
  return node.value_or(false);
}

util::Seconds seconds_of(const toml::node& node) {
  const double seconds = node.value_or(0.0);
  if (std::isnan(seconds) || seconds < 0.1 || seconds > 86400)
    refuse(node, "expected a number of seconds from 0.1 to 86400, without quotes.");
  return util::Seconds(seconds);
}

std::string name_in(const toml::node& node) {
  auto name = text_of(node);
  if (!util::is_word(name, "_-.") || !util::is_word(name.substr(0, 1), "") || name.size() > 64)
    refuse(node, "expected a name of up to 64 letters, digits, '-', '_' and '.'.");
  return name;
}

toml::table parse_toml(std::string_view text) {
  std::size_t number = 0;
  for (const auto& line : util::split(text, '\n')) {
    ++number;
    if (line.size() > longest_policy_line)
      throw Mistake{number, fmt::format("a line may have at most {} bytes.", longest_policy_line)};
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Mistake{error.source().begin.line,
                  fmt::format("{}.\nThe file is TOML in UTF-8: text and percentages need straight "
                              "quotes, a comment starts with #, and text with a backslash needs "
                              "'single quotes'.",
                              error.description())};
  }
}

}  // namespace upgate::core::config
