#include "forge/pins/starlark.hpp"

#include <algorithm>
#include <utility>

#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

struct Token {
  enum { end, word, text, mark } kind = end;
  std::string value;
  bool starts_line = false;
};

class StarlarkScanner {
 public:
  explicit StarlarkScanner(std::string_view source) : rest_(source) {}

  Token next() {
    Token token{.starts_line = skip_blank()};
    if (rest_.empty()) return token;
    if (rest_.starts_with("r\"") || rest_.starts_with("r'")) rest_.remove_prefix(1);
    if (rest_[0] == '"' || rest_[0] == '\'') return {Token::text, quoted(), token.starts_line};
    std::size_t size = 0;
    while (size < rest_.size() && util::is_word(rest_.substr(size, 1), "_")) ++size;
    token.kind = size > 0 ? Token::word : Token::mark;
    token.value = take(size > 0 ? size : rest_.starts_with("==") ? 2 : 1);
    return token;
  }

 private:
  std::string_view take(std::size_t size) {
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skip_blank() {
    for (bool has_break = false;; take(rest_.find_first_of("\r\n"))) {
      has_break = take(rest_.find_first_not_of(" \t\r\n\\")).find_first_of("\r\n") !=
                      std::string_view::npos ||
                  has_break;
      if (!rest_.starts_with('#')) return has_break;
    }
  }

  std::string quoted() {
    const auto quote = take(rest_.starts_with(std::string(3, rest_[0])) ? 3 : 1);
    std::string value;
    while (!rest_.empty() && !rest_.starts_with(quote)) {
      if (rest_[0] == '\\') take(1);
      value += take(1);
    }
    take(quote.size());
    return value;
  }

  std::string_view rest_;
};

class StarlarkReader {
 public:
  explicit StarlarkReader(std::string_view source) : scanner_(source) {
    advance();
    advance();
    while (current_.kind != Token::end) {
      const auto name = assigned();
      auto value = expression(0);
      if (!name.empty()) variables_[name] = std::move(value);
    }
  }

  std::vector<Keywords> calls;

 private:
  static constexpr int deepest = 100;
  // Each + may double a value, so every intermediate value counts towards the limit.
  static constexpr std::size_t most_bytes = 64U << 20U, overhead = 32;

  struct Value {
    Strings texts;
    bool is_list = false;
  };
  struct Items {
    Strings plain;
    Keywords keywords;
  };

  Token advance() { return std::exchange(current_, std::exchange(next_, scanner_.next())); }
  [[nodiscard]] bool is_at(std::string_view marks) const {
    return current_.kind == Token::mark && util::contains(marks, current_.value);
  }
  bool take(std::string_view mark) { return is_at(mark) && advance().kind == Token::mark; }

  // Consumes "NAME =", and returns the name.
  std::string assigned() {
    if (current_.kind != Token::word || next_.kind != Token::mark || next_.value != "=") return {};
    auto name = advance().value;
    advance();
    return name;
  }

  void spend(std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > most_bytes) throw util::InputError("its values add up to over 64 MiB");
  }
  Value counted(Value value) {
    for (const auto& text : value.texts) spend(text.size() + overhead);
    return value;
  }

  void fill(std::string& text, const std::string& placeholder, const std::string& value,
            bool only_first) {
    for (auto at = text.find(placeholder); at != std::string::npos;
         at = text.find(placeholder, at + value.size())) {
      spend(text.size() + value.size());
      text.replace(at, placeholder.size(), value);
      if (only_first) return;
    }
  }

  // Up to the closing bracket.
  Items items(int depth) {
    Items found;
    while (current_.kind != Token::end && !take(")]}")) {
      if (take(",")) continue;
      const auto name = assigned();
      auto& texts = name.empty() ? found.plain : found.keywords[name];
      std::ranges::move(expression(depth + 1).texts, std::back_inserter(texts));
    }
    return found;
  }

  Value call(int depth) {
    auto found = items(depth);
    if (found.keywords.contains("name")) calls.push_back(std::move(found.keywords));
    return {std::move(found.plain), true};
  }

  Value primary(int depth) {
    if (depth > deepest) throw util::InputError("it is nested over 100 deep");
    if (is_at("([{")) {
      const bool is_group = advance().value == "(";
      auto texts = items(depth).plain;
      const bool is_list = !is_group || texts.size() != 1;
      return {std::move(texts), is_list};
    }
    const auto token = advance();
    if (token.kind != Token::word)
      return token.kind == Token::text ? Value{{token.value}} : Value{};
    if (!current_.starts_line && take("(")) return call(depth);
    if (const auto known = variables_.find(token.value); known != variables_.end())
      return counted(known->second);
    return {{util::parse_number<int>(token.value) ? token.value : "${" + token.value + "}"}};
  }

  Value term(int depth) {
    auto value = primary(depth);
    while (take(".")) {
      const auto member = advance().value;
      const bool is_call = take("(");
      if (!is_call || member != "format" || value.texts.size() != 1) {
        if (is_call) call(depth);
        value = {{"${" + member + "}"}};
        continue;
      }
      const auto [plain, keywords] = items(depth);
      for (std::size_t index = 0; index < plain.size(); ++index) {
        fill(value.texts[0], "{}", plain[index], true);
        fill(value.texts[0], "{" + std::to_string(index) + "}", plain[index], false);
      }
      for (const auto& [name, texts] : keywords)
        fill(value.texts[0], "{" + name + "}", util::join(texts, ""), false);
    }
    return value;
  }

  Value product(int depth) {
    auto value = term(depth);
    while (take("%")) {
      for (const auto& text : term(depth).texts) {
        if (value.texts.size() == 1) fill(value.texts[0], "%s", text, true);
      }
    }
    return value;
  }

  Value expression(int depth) {
    auto value = product(depth);
    while (take("+")) {
      auto more = product(depth);
      if (!value.is_list && value.texts.size() == 1) {
        value.texts[0] += util::join(more.texts, "");
      } else {
        std::ranges::move(more.texts, std::back_inserter(value.texts));
      }
    }
    return value;
  }

  StarlarkScanner scanner_;
  Token current_, next_;
  std::map<std::string, Value> variables_;
  std::size_t spent_ = 0;
};

}  // namespace

std::vector<Keywords> named_calls(const std::string& text) { return StarlarkReader(text).calls; }

}  // namespace upgate::forge
