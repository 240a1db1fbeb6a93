#include "dashboards/markdown/markup.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

std::string valid_utf8(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

// A fence that is longer than any run of backticks in the text.
std::string fence_for(const std::string& text, std::size_t least) {
  std::size_t run = 0;
  for (const char letter : text) least = std::max(least, (run = letter == '`' ? run + 1 : 0) + 1);
  return std::string(least, '`');  // NOLINT(modernize-return-braced-init-list)
}

// A table splits its cells at every bar, even inside code, so bars are replaced.
std::string span_of(const std::string& line) {
  const auto fence = fence_for(line, 1);
  const auto* padding = fence.size() > 1 ? " " : "";
  return fence + padding + util::replace_all(line, "|", "¦") + padding + fence;
}

bool is_inert(std::string word) {
  for (const auto* sign : {"×", "–", "→", "←", "µ", "…"}) word = util::replace_all(word, sign, "x");
  return word == "%" ||
         (util::is_word(word, ".,;'\"()/+=?-") && !util::fits_any(word, {"*www.*", "*gh-[0-9]*"}));
}

}  // namespace

std::string one_line(const std::string& text, std::size_t most) {
  constexpr std::string_view ellipsis = "…";
  auto line = util::join(util::words(util::printable(valid_utf8(text))), " ");
  if (line.size() <= most) return line;
  auto end = most - ellipsis.size();
  while (end > 0 && (static_cast<unsigned char>(line[end]) & 0xC0U) == 0x80U) --end;
  return line.substr(0, end).append(ellipsis);
}

std::string prose(const std::string& text, std::size_t most) {
  return util::join(util::words(one_line(text, most)), " ", [](const std::string& word) {
    // Brackets and punctuation around a word stay outside its code.
    const auto start = std::min(word.find_first_not_of("('\""), word.size());
    const auto end = std::max(word.find_last_not_of(".,;:)'\"") + 1, start);
    const auto middle = word.substr(start, end - start);
    if (middle.empty() || (is_inert(middle) && util::lower(middle) != "www")) return word;
    return word.substr(0, start) + span_of(middle) + word.substr(end);
  });
}

std::string code(const std::string& text, std::size_t most) {
  const auto line = one_line(text, most);
  return line.empty() ? line : span_of(line);
}

std::string code_block(const std::string& lines, const std::string& indent, const char* language) {
  const auto fence = indent + fence_for(lines, 3);
  auto block = fence + language + "\n";
  for (const auto& line : util::split(util::printable(valid_utf8(lines)), '\n'))
    block.append(indent).append(line) += '\n';
  return block + fence + "\n";
}

}  // namespace upgate::dashboards
