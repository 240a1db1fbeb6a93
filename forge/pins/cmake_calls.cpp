#include "forge/pins/cmake_calls.hpp"

#include <algorithm>
#include <span>

#include "core/config/target.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

// The length of the quoted argument, bracket argument or comment that `rest` starts with, or 0.
std::size_t enclosed_size(std::string_view rest) {
  const std::size_t start = rest.starts_with('#') ? 1 : 0;
  if (const auto second = rest.substr(start).starts_with('[')
                              ? rest.find_first_not_of('=', start + 1)
                              : std::string_view::npos;
      second != std::string_view::npos && rest[second] == '[') {
    const auto closing = "]" + std::string(second - start - 1, '=') + "]";
    return std::min(rest.find(closing), rest.size()) + closing.size();
  }
  if (start == 1) return std::min(rest.find_first_of("\r\n"), rest.size());
  std::size_t size = rest.starts_with('"') ? 1 : 0;
  while (size > 0 && size < rest.size() && rest[size] != '"') size += rest[size] == '\\' ? 2 : 1;
  return size == 0 ? 0 : size + 1;
}

std::vector<CMakeCall> cmake_calls_in(std::string_view rest) {
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  std::vector<CMakeCall> found;
  std::string name;
  for (int depth = 0; !rest.empty();) {
    const auto enclosed = enclosed_size(rest);
    const auto part = rest.substr(
        0, enclosed > 0 ? enclosed : std::max<std::size_t>(rest.find_first_of(" \t\r\n()\"#"), 1));
    rest.remove_prefix(part.size());
    const bool is_inner = (part == "(" && depth > 0) || (part == ")" && depth > 1);
    if (part == "(" && depth++ == 0) found.push_back({{util::lower(name)}});
    if (part == ")" && depth > 0) --depth;
    if (is_inner) found.back().words.emplace_back(part);
    if (util::contains(" \t\r\n()#", part.substr(0, 1))) continue;
    (depth == 0 ? name : found.back().words.emplace_back()) =
        part[0] == '"' ? part.substr(1, part.size() - 2) : part;
  }
  return found;
}

// AND is the minimum of two, and OR the maximum.
enum Truth { no, maybe, yes };

Truth negated(Truth truth) { return static_cast<Truth>(yes - truth); }

// A variable or a comparison, such as CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64".
Truth truth_of_test(std::string test, const std::string& architecture) {
  test = util::replace_all(util::upper(test), "CPU_INTEL", "X86");
  std::ranges::replace_if(test, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  const auto names = [&, words = util::words(test)](const char* patterns) {
    return std::ranges::any_of(
        words, [&](auto& word) { return util::fits_any(word, util::words(patterns)); });
  };
  const bool is_arm = names("aarch64 arm arm64 asimd neon"), is_x86 = names("x86 x64 amd64");
  const bool wants_arm = architecture == core::aarch64;
  if (names("linux unix no without disable*")) return maybe;
  if (wants_arm ? is_arm : is_x86) return names("apple") ? no : yes;
  if (names("avx*")) return wants_arm ? no : maybe;
  return is_arm || is_x86 ||
                 names(
                     "power power[0-9]* powerpc* ppc* s390* riscv* rvv win32 windows msvc apple "
                     "darwin "
                     "macos* ios android xpu")
             ? no
             : maybe;
}

// Takes words off the front, up to the end or to a closing parenthesis.
Truth truth_of(std::span<const std::string>& words, const std::string& architecture,
               int depth = 0) {
  constexpr int deepest = 32;
  Truth any = no, all = yes;
  for (bool is_negated = false; !words.empty();) {
    auto word = words.front();
    words = words.subspan(1);
    if (word == ")") break;
    if (word == "OR") any = std::max(any, std::exchange(all, yes));
    if (word == "NOT") is_negated = !is_negated;
    if (util::is_listed(word, "AND OR NOT")) continue;
    for (; word != "(" && !words.empty() && !util::is_listed(words.front(), "AND OR ( )");
         words = words.subspan(1))
      word += " " + words.front();
    const auto truth = word != "("       ? truth_of_test(word, architecture)
                       : depth < deepest ? truth_of(words, architecture, depth + 1)
                                         : maybe;
    all = std::min(all, std::exchange(is_negated, false) ? negated(truth) : truth);
  }
  return std::max(any, all);
}

struct Block {
  Truth is_taken = yes;  // this branch, and all around it
  Truth was_taken = no;  // an earlier branch
  int doubts = 0;
};

}  // namespace

std::vector<CMakeCall> cmake_calls_for(std::string_view text, const std::string& architecture) {
  std::vector<CMakeCall> reached;
  std::vector<Block> blocks(1);
  for (auto& call : cmake_calls_in(text)) {
    const auto& name = call.words.front();
    if (name == "if") blocks.emplace_back();
    if (name == "endif" && blocks.size() > 1) {
      blocks.pop_back();
    } else if (util::is_listed(name, "if elseif else") && blocks.size() > 1) {
      auto& block = blocks.back();
      const auto& outer = blocks[blocks.size() - 2];
      auto condition = std::span<const std::string>(call.words).subspan(1);
      const auto truth = name == "else" ? yes : truth_of(condition, architecture);
      const auto own = std::min(truth, negated(block.was_taken));
      block = {std::min(own, outer.is_taken), std::max(block.was_taken, truth),
               outer.doubts + (own == maybe ? 1 : 0)};
    } else if (blocks.back().is_taken != no) {
      call.doubts = blocks.back().doubts;
      reached.push_back(std::move(call));
    }
  }
  return reached;
}

}  // namespace upgate::forge
