#pragma once
#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "util/aliases.hpp"
#include "util/ranges.hpp"

// Splitting, matching and formatting of text.
namespace upgate::util {

// Keeps empty parts: "a::b" has three.
[[nodiscard]] Strings split(std::string_view text, char separator);
// Splits at white space, and drops empty parts.
[[nodiscard]] Strings words(std::string_view text);
[[nodiscard]] std::string join(const Strings& parts, std::string_view separator);
[[nodiscard]] std::string join(auto&& range, std::string_view separator, auto text_of) {
  return join(map(range, [&](auto& each) { return std::string(std::invoke(text_of, each)); }),
              separator);
}
// Like `join`, but skips empty parts.
[[nodiscard]] std::string join_filled(Strings parts, std::string_view separator);
[[nodiscard]] std::string trim(std::string_view text);
[[nodiscard]] std::string lower(std::string_view text);
// The form in which names are compared: trimmed, in lower case, and with "_" replaced by "-".
[[nodiscard]] std::string normal(std::string_view name);
[[nodiscard]] std::string upper(std::string_view text);
[[nodiscard]] std::string replace_all(std::string text, std::string_view from, std::string_view to);
// Makes one replacement after the other.
using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;
[[nodiscard]] std::string replace_all(std::string text, Replacements replacements);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);
// Whether the word is in a space-separated list, such as "conv ip matmul".
[[nodiscard]] bool is_listed(std::string_view word, std::string_view list);

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// True if the text is not empty and holds only ASCII letters, digits and `punctuation`.
[[nodiscard]] bool is_word(std::string_view text, std::string_view punctuation);

// Whether the text matches any of the glob patterns (*, ? and [...]). Letter case is ignored.
[[nodiscard]] bool fits_any(const std::string& text, const Strings& patterns);

// The choice with the smallest edit distance from `typed`. `choices` must not be empty.
[[nodiscard]] std::string nearest(std::string_view typed, const Strings& choices);

// The first 12 digits, which is how every output shows a commit.
[[nodiscard]] std::string short_commit(std::string_view commit);

// "4,096".
[[nodiscard]] std::string count_text(std::size_t count);
// Rounded to significant digits, and never with an exponent: "1,210" or "0.0046".
[[nodiscard]] std::string number_text(double value, int digits = 3);
// "a, b and c".
[[nodiscard]] std::string listed(Strings parts);
// "1 case", "4,096 cases".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

// A share from 0 to 1 as a percentage, such as "98.4 %". It is never rounded to 0 % or 100 %.
[[nodiscard]] std::string part_text(double share);

// Replaces control characters other than newlines, so that text cannot drive a terminal.
[[nodiscard]] std::string printable(std::string text);

// The arguments as a line that is safe to paste into a POSIX shell.
[[nodiscard]] std::string shell_line(std::span<const std::string> arguments);

// Empty unless the whole text is one number.
template <class Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace upgate::util
