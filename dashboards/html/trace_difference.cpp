#include "dashboards/html/trace_difference.hpp"

#include <algorithm>
#include <cstdint>

namespace upgate::dashboards {
namespace {

using TraceWords = std::vector<std::string_view>;

// Releases put different separators between the same fields, so separators are not compared. Past
// `most_words`, the rest of the line counts as one word.
TraceWords trace_words(std::string_view line) {
  constexpr std::size_t most_words = 1000;
  constexpr auto separators = ",: _+";
  TraceWords words;
  for (auto start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end =
        words.size() < most_words ? line.find_first_of(separators, start) : line.size();
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

// Which words are not in a longest common subsequence.
core::Sides<std::vector<bool>> changed_words(const TraceWords& left, const TraceWords& right) {
  const auto width = right.size() + 1;
  std::vector<std::uint16_t> common((left.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> auto& { return common[i * width + j]; };
  for (auto i = left.size(); i-- > 0;) {
    for (auto j = right.size(); j-- > 0;)
      at(i, j) = left[i] == right[j] ? at(i + 1, j + 1) + 1 : std::max(at(i + 1, j), at(i, j + 1));
  }
  core::Sides<std::vector<bool>> changed{std::vector(left.size(), true),
                                         std::vector(right.size(), true)};
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    if (left[i] == right[j]) {
      changed.baseline[i++] = changed.candidate[j++] = false;
    } else {
      ++(at(i + 1, j) >= at(i, j + 1) ? i : j);
    }
  }
  return changed;
}

// A separator between two changed words is marked as changed too.
std::vector<Piece> pieces_of(std::string_view line, const TraceWords& words,
                             const std::vector<bool>& changed) {
  std::vector<Piece> pieces;
  const auto add = [&](const char* end, bool differs) {
    if (end == line.begin()) return;
    if (pieces.empty() || pieces.back().differs != differs) pieces.push_back({"", differs});
    pieces.back().text.append(line.begin(), end);
    line = {end, line.end()};
  };
  for (std::size_t index = 0; index < words.size(); ++index) {
    add(words[index].begin(), index > 0 && changed[index - 1] && changed[index]);
    add(words[index].end(), changed[index]);
  }
  add(line.end(), false);
  return pieces;
}

}  // namespace

core::Sides<std::vector<Piece>> difference_of(const core::Sides<std::string>& lines) {
  const auto left = trace_words(lines.baseline);
  const auto right = trace_words(lines.candidate);
  const auto changed = changed_words(left, right);
  return {pieces_of(lines.baseline, left, changed.baseline),
          pieces_of(lines.candidate, right, changed.candidate)};
}

}  // namespace upgate::dashboards
