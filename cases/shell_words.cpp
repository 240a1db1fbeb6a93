#include "cases/shell_words.hpp"

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::string_view shell_operators = "|&;<>", blanks = " \t\r\n\v\f";

bool is_among(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

// Editors turn hyphens into long dashes. A long dash was two hyphens at the start of a word, and
// one hyphen anywhere else.
std::string in_ascii(std::string text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
  text = util::replace_all(text, {{"‘", "'"},
                                  {"’", "'"},
                                  {"“", "\""},
                                  {"”", "\""},
                                  {"„", "\""},
                                  {"×", "x"},
                                  {"\u00A0", " "},
                                  {"\u202F", " "},
                                  {"\u200B", ""},
                                  {"\uFEFF", ""},
                                  {"\u2010", "-"},
                                  {"\u2011", "-"},
                                  {"\u2212", "-"},
                                  {"—", "–"},
                                  {"––", "--"},
                                  {"–-", "--"},
                                  {"-–", "--"}});
  if (text.starts_with("–")) text.insert(0, "-");
  for (const std::string before : {" ", "\t", "\n", "'", "\"", "`"}) {
    const auto option_start = before + "--";
    const auto dash = before + "–";
    text = util::replace_all(text, dash, option_start);
  }
  return util::replace_all(text, "–", "-");
}

// Joins continued lines. As in benchdnn's files, a list or a word continues after the indentation.
std::string unbroken(const std::string& text) {
  if (!util::contains(text, "\n")) return text;
  std::string whole;
  for (bool goes_on = false; const auto& raw : util::split(text, '\n')) {
    auto line = util::trim(raw);
    // A shell prompts for the rest of a command.
    if (goes_on && line.starts_with("> ")) line = util::trim(line.substr(2));
    if (line.starts_with("--")) whole += ' ';
    goes_on = is_continued(line);
    if (!goes_on) {
      whole += line + '\n';
      continue;
    }
    line.pop_back();
    const auto bare = util::trim(line);
    whole += !bare.empty() && is_among(bare.back(), ",+=") ? bare : line;
  }
  return whole;
}

class WordSplitter {
 public:
  explicit WordSplitter(std::string_view text) : rest_(text) {}

  Strings run() && {
    while (!rest_.empty()) {
      const char c = rest_.front();
      rest_.remove_prefix(1);
      read(c);
    }
    end_word();
    return std::move(words_);
  }

 private:
  void read(char c) {
    if (is_among(c, blanks)) {
      end_word();
    } else if (c == '#' && word_.empty() && !may_be_prompt()) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (c == '"' || c == '\'') {
      read_quoted(c);
    } else if (is_among(c, shell_operators) && !word_.starts_with("--")) {
      read_operator(c);
    } else if (c == '*' && rest_.starts_with('*')) {
      rest_.remove_prefix(1);  // Markdown's bold
    } else if (c != '`' && !is_escape(c)) {
      word_ += c;
    }
  }

  // A backslash in front of any other character may be part of a path on Windows.
  [[nodiscard]] bool is_escape(char c) const {
    return c == '\\' && (rest_.empty() || is_among(rest_.front(), " \t\n_*;\"'"));
  }

  // Root's prompt is a # in front of the program.
  [[nodiscard]] bool may_be_prompt() const {
    return words_.empty() || (words_.size() == 1 && is_among(words_[0].back(), ")]/~"));
  }

  // A quote opens only a value or a name. Others may enclose the line, or be apostrophes.
  void read_quoted(char quote) {
    const bool opens_name =
        word_.ends_with('n') && word_.find_first_of("0123456789") != std::string::npos;
    if (!opens_name && !word_.ends_with('=')) return;
    const auto end = rest_.find(quote);
    if (end == std::string_view::npos) return;
    for (const char c : rest_.substr(0, end)) {
      if (!is_among(c, "\"'") && (opens_name || !is_among(c, blanks))) word_ += c;
    }
    rest_.remove_prefix(end + 1);
  }

  void read_operator(char first) {
    if (first != '>' || (word_ != "1" && word_ != "2")) end_word();
    const auto more = rest_.substr(0, rest_.find_first_not_of(shell_operators));
    rest_.remove_prefix(more.size());
    (word_ += first) += more;
    end_word();
  }

  void end_word() {
    if (!word_.empty() && word_ != "^") words_.push_back(word_);
    word_.clear();
  }

  std::string_view rest_;
  std::string word_;
  Strings words_;
};

// The length of the escape sequence that `text` starts with, by ECMA-48.
std::size_t escape_length(std::string_view text) {
  const auto through_final = [&](std::size_t from, char lowest_final) {
    while (from < text.size() && text[from] >= ' ' && text[from] < lowest_final) ++from;
    return from + 1;
  };
  if (text.starts_with("\x1b[")) return through_final(2, '@');
  if (!text.starts_with("\x1b]")) return through_final(1, '0');
  // A link or a title ends with a bell, or with the next sequence.
  const auto end = text.find_first_of("\a\x1b", 2);
  if (end == std::string_view::npos) return 2;
  return text[end] == '\a' ? end + 1 : end;
}

}  // namespace

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (auto at = text.find('\x1b'); at != std::string_view::npos; at = text.find('\x1b')) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(at + escape_length(text.substr(at)), text.size()));
  }
  return plain.append(text);
}

Strings command_words(std::string_view line) {
  return WordSplitter(unbroken(in_ascii(without_escapes(line)))).run();
}

bool is_continued(std::string_view line) {
  return line.ends_with('\\') || line.ends_with(" ^") || line.ends_with(" `");
}

bool is_shell_operator(std::string_view word) {
  if (word.starts_with("1>") || word.starts_with("2>")) word.remove_prefix(1);
  return word.find_first_not_of(shell_operators) == std::string_view::npos;
}

}  // namespace upgate::cases
