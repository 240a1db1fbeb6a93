#include "workloads/log/time.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <string>

#include "util/text.hpp"

namespace upgate::workloads::log {
namespace {

constexpr std::string_view decoration = " \t\r*_`~\"'\\";

struct TypedNumber {
  double value = 0;
  std::string_view rest;
};

std::size_t digits_at(std::string_view text) {
  return std::ranges::find_if_not(text, util::is_digit) - text.begin();
}

bool is_fraction(std::string_view text) {
  return (text.starts_with('.') || text.starts_with(',')) && digits_at(text.substr(1)) > 0;
}

// The length of a number's integer part. oneDNN groups no digits, so "1,200" and "1.200" are
// fractions unless another group or a fraction follows.
std::size_t whole_length(std::string_view text) {
  const auto first = digits_at(text);
  if (first > 3 || text.starts_with('0')) return first;
  for (const std::string_view sign : {",", ".", " ", "'", "’", "\u00A0", "\u2009", "\u202F"}) {
    auto rest = text.substr(first);
    int groups = 0;
    for (; rest.starts_with(sign) && digits_at(rest.substr(sign.size())) == 3; ++groups)
      rest.remove_prefix(sign.size() + 3);
    if (groups == 0) continue;
    const bool is_grouped = (is_fraction(rest) && !rest.starts_with(sign)) ||
                            (sign == "," || sign == "." ? groups > 1 : sign != " " || rest.empty());
    return is_grouped ? text.size() - rest.size() : first;
  }
  return first;
}

// Removes Markdown's marks from both ends, and HTML's tags from the front.
std::string_view undecorated(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(decoration), text.size()));
    const auto end = text.find('>');
    if (!text.starts_with('<') || end == std::string_view::npos) break;
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_last_not_of(decoration) + 1);
}

std::optional<TypedNumber> number_at(std::string_view text) {
  constexpr std::size_t longest = 40;
  text = undecorated(text);
  const auto whole = whole_length(text);
  const auto tail = text.substr(whole, longest);
  if (whole > longest || (whole == 0 && !is_fraction(tail))) return std::nullopt;
  std::string plain(text.substr(0, whole));
  std::erase_if(plain, std::not_fn(util::is_digit));
  const auto digits = plain.size();
  plain += tail;
  if (is_fraction(tail)) plain[digits] = '.';
  TypedNumber number;
  const auto* end = std::from_chars(plain.data(), plain.data() + plain.size(), number.value).ptr;
  number.rest = text.substr(whole + (end - plain.data() - digits));
  return number;
}

}  // namespace

std::optional<util::Milliseconds> time_at(std::string_view text) {
  constexpr double longest = 1e9;
  double time = 0;
  // Nearly every line ends as oneDNN printed it.
  if (text.empty() || std::from_chars(text.begin(), text.end(), time).ptr != text.end()) {
    const auto number = number_at(text);
    if (!number) return std::nullopt;
    const auto unit = undecorated(number->rest);
    time = number->value * (unit == "s" ? 1e3 : unit == "us" || unit == "µs" ? 1e-3 : 1);
  }
  return time >= 0 && time < longest ? std::optional(util::Milliseconds(time)) : std::nullopt;
}

// The time may have commas of its own, so it is the longest run of cells that is one number.
std::optional<util::Milliseconds> last_time(std::string_view line) {
  const auto last = line.rfind(',');
  if (last == std::string_view::npos) return std::nullopt;
  auto time = line.substr(last + 1);
  auto comma = last;
  for (int cells = 0; cells < 3 && comma > 0; ++cells) {
    comma = line.rfind(',', comma - 1);
    if (comma == std::string_view::npos) break;
    const auto number = number_at(line.substr(comma + 1));
    if (number && number->rest.data() > &line[last] && !is_fraction(number->rest))
      time = line.substr(comma + 1);
  }
  return time_at(time);
}

}  // namespace upgate::workloads::log
