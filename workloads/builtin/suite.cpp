#include "workloads/builtin/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "cases/ranges/gaps.hpp"
#include "util/text.hpp"

namespace upgate::workloads {
namespace {

using Choices = Strings;

Choices choices_of(std::string_view text) {
  Choices choices(1);
  for (int depth = 0; const char c : text) {
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (c == '|' && depth == 0) {
      choices.emplace_back();
    } else {
      choices.back() += c;
    }
  }
  for (auto& choice : choices) choice = util::trim(choice);
  return choices;
}

class Dealer {
 public:
  Dealer(const std::string& table, const std::map<std::string, Choices>& sets) : sets_(sets) {
    std::seed_seq seed(table.begin(), table.end());
    random_.seed(seed);
  }

  // `dealt` holds the values that names have within this case.
  std::string fill_in(std::string line, std::map<std::string, std::string>& dealt) {
    for (auto open = line.find('{'); open != std::string::npos; open = line.find('{', open)) {
      const auto length = line.find('}', open) - open + 1;
      const auto name = line.substr(open + 1, length - 2);
      const bool is_named = !util::contains(name, "|");
      if (!is_named || !dealt.contains(name)) dealt[name] = fill_in(draw(name, is_named), dealt);
      line.replace(open, length, dealt[name]);
    }
    return line;
  }

 private:
  // std::shuffle differs between standard libraries, and the cases must not.
  std::string draw(const std::string& name, bool is_named) {
    auto& deck = decks_[name];
    if (deck.empty()) deck = is_named ? sets_.at(name) : choices_of(name);
    std::swap(deck[random_() % deck.size()], deck.back());
    auto value = std::move(deck.back());
    deck.pop_back();
    return value;
  }

  const std::map<std::string, Choices>& sets_;
  std::map<std::string, Choices> decks_;
  std::mt19937 random_;
};

}  // namespace

void expand_tables(std::string_view text, core::Workload& suite) {
  std::set<std::string> known;
  for (const auto& each : suite.cases) known.insert(each.id);
  std::map<std::string, Choices> sets;
  for (const auto& line : util::split(util::replace_all(std::string(text), "\n ", " "), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const auto words = util::words(line);
    if (words.at(0) == "set") {
      sets[words.at(1)] = choices_of(line.substr(line.find('=') + 1));
      continue;
    }
    const auto name = words.at(1).substr(0, words[1].size() - 1);
    Dealer dealer(name, sets);
    constexpr int tries_per_case = 50;
    for (int missing = std::stoi(words[0]), tries = missing * tries_per_case; missing > 0;
         --tries) {
      if (tries == 0)
        throw std::logic_error(fmt::format("the table {} lacks {} cases", name, missing));
      std::map<std::string, std::string> values;
      auto dealt = cases::parse_with_gaps(dealer.fill_in(line.substr(line.find(':') + 1), values));
      if (!known.insert(dealt.id).second) continue;
      suite.layers.push_back({.name = name, .case_index = suite.cases.size()});
      suite.cases.push_back(std::move(dealt));
      --missing;
    }
  }
}

}  // namespace upgate::workloads
