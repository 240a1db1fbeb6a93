#include "util/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <numeric>
#include <utility>

namespace upgate::util {
namespace {

std::string with_commas(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (auto end = std::min(number.find('.'), number.size()); end > first + 3;)
    number.insert(end -= 3, 1, ',');
  return number;
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings parts;
  boost::split(parts, text, [separator](char c) { return c == separator; });
  return parts;
}

Strings words(std::string_view text) {
  Strings parts;
  boost::split(parts, text, boost::is_space());
  std::erase(parts, "");
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  return boost::join(parts, separator);
}

std::string join_filled(Strings parts, std::string_view separator) {
  std::erase(parts, "");
  return join(parts, separator);
}

std::string trim(std::string_view text) { return boost::trim_copy(std::string(text)); }

// boost::to_lower looks up the locale for every letter, which is too slow for filtering thousands
// of cases.
std::string lower(std::string_view text) {
  std::string lowered(text);
  for (auto& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

std::string upper(std::string_view text) { return boost::to_upper_copy(std::string(text)); }

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  boost::replace_all(text, from, to);
  return text;
}

std::string replace_all(std::string text, Replacements replacements) {
  for (const auto& [from, to] : replacements) boost::replace_all(text, from, to);
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_listed(std::string_view word, std::string_view list) {
  return contains(fmt::format(" {} ", list), fmt::format(" {} ", word));
}

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains(punctuation, {&c, 1});
  });
}

bool fits_any(const std::string& text, const Strings& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD | FNM_NOESCAPE) == 0;
  });
}

std::string nearest(std::string_view typed, const Strings& choices) {
  const auto levenshtein = [typed](const std::string& choice) {
    std::vector<std::size_t> row(choice.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : typed) {
      auto diagonal = row[0]++;
      for (std::size_t i = 1; i < row.size(); ++i) {
        const auto replaced = diagonal + (c == choice[i - 1] ? 0 : 1);
        diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
      }
    }
    return row.back();
  };
  return std::ranges::min(choices, {}, levenshtein);
}

std::string normal(std::string_view name) { return replace_all(lower(trim(name)), "_", "-"); }

std::string short_commit(std::string_view commit) { return std::string(commit.substr(0, 12)); }

std::string count_text(std::size_t count) { return with_commas(std::to_string(count)); }

std::string number_text(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{:.0f}", value);
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  const double unit = std::pow(10, -decimals);
  auto text = fmt::format("{:.{}f}", std::round(value / unit) * unit, std::max(decimals, 0));
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return with_commas(text);
}

std::string listed(Strings parts) {
  if (parts.size() < 2) return join(parts, "");
  const auto last = parts.back();
  parts.pop_back();
  return join(parts, ", ") + " and " + last;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string part_text(double share) {
  if (share <= 0 || share >= 1) return share <= 0 ? "0 %" : "100 %";
  return share < 0.001 ? "under 0.1 %" : fmt::format("{:.1f} %", std::min(100 * share, 99.9));
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c != '\n' && std::iscntrl(c) != 0; }, ' ');
  return text;
}

std::string shell_line(std::span<const std::string> arguments) {
  return join(arguments, " ", [](const std::string& word) {
    return is_word(word, "_-+=:,./@") ? word : "'" + replace_all(word, "'", R"('\'')") + "'";
  });
}

}  // namespace upgate::util
