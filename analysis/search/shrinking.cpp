#include "analysis/search/shrinking.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {
using Lines = std::set<Strings>;

// A descriptor's numbers, each with what stands before it: "mb2ic8" has {"mb", 2} and {"ic", 8}.
struct Size {
  std::string key;
  std::int64_t value = 0;
};
using Sizes = std::vector<Size>;

Sizes sizes_in(const std::string& text) {
  constexpr auto digits = "0123456789";
  Sizes sizes;
  for (std::size_t at = 0; at < text.size();) {
    const auto start = text.find_first_of(digits, at);
    if (start == std::string::npos) return {};
    const auto end = std::min(text.find_first_not_of(digits, start), text.size());
    sizes.push_back(
        {text.substr(at, start - at),
         util::parse_number<std::int64_t>(text.substr(start, end - start)).value_or(0)});
    at = end;
  }
  return sizes;
}

std::string text_of_sizes(const Sizes& sizes) {
  return util::join(sizes, "", [](auto& size) { return size.key + std::to_string(size.value); });
}

// Kernels have separate code for a tail, so some of these values keep the remainder modulo 16.
std::set<std::int64_t> lower_than(std::int64_t value) {
  std::set<std::int64_t> values{1,
                                2,
                                value / 2,
                                value * 3 / 4,
                                value - 1,
                                value - 8,
                                value % 16,
                                16 + value % 16,
                                value / 32 * 16 + value % 16};
  std::erase_if(values, [&](auto lower) { return lower < 1 || lower >= value; });
  return values;
}

// Equal sizes often have to stay equal, so they are lowered alone, in pairs and all together.
std::vector<Sizes> lowered(const Sizes& sizes) {
  std::vector<Sizes> edits;
  for (std::size_t first = 0; first < sizes.size(); ++first) {
    const auto old = sizes[first].value;
    for (const auto value : lower_than(old)) {
      auto all = sizes;
      for (auto second = first; second < sizes.size(); ++second) {
        if (sizes[second].value != old) continue;
        auto& pair = edits.emplace_back(sizes);
        pair[first].value = pair[second].value = all[second].value = value;
      }
      edits.push_back(all);
    }
  }
  return edits;
}

// Leaves it to the parser to work out a window's output sizes.
Sizes without_outputs(Sizes sizes) {
  std::erase_if(sizes, [](auto& size) { return size.key.starts_with('o') && size.key != "oc"; });
  return sizes;
}

void edit_sizes(const Strings& words, std::size_t place, Lines& lines) {
  const auto sizes = sizes_in(words[place]);
  auto edits = lowered(sizes);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    auto& fewer = edits.emplace_back(sizes);
    fewer.erase(fewer.begin() + static_cast<int>(index));
  }
  for (const char axis : {'d', 'h'}) {
    std::erase_if(edits.emplace_back(sizes),
                  [&](auto& size) { return size.key.size() == 2 && size.key[1] == axis; });
  }
  for (const auto& edit : edits) {
    for (const auto& form : {edit, without_outputs(edit)}) {
      auto line = words;
      line[place] = text_of_sizes(form);
      lines.insert(line);
    }
  }
}

// Drops an axis from shapes such as "2x3x4:2x4x5", or from strides.
std::string without_size(const std::string& lists, std::size_t axis) {
  return util::join(util::split(lists, ':'), ":", [axis](const std::string& part) {
    auto sizes = util::split(part, 'x');
    if (axis < sizes.size()) sizes.erase(sizes.begin() + static_cast<int>(axis));
    return util::join(sizes, "x");
  });
}

// Drops an axis from tags such as "acbd". Any other tag fits every rank, or is refused later.
std::string without_letter(const std::string& tags, std::size_t axis) {
  const auto gone = static_cast<char>('a' + axis);
  auto parts = util::split(tags, ':');
  for (auto& tag : parts) {
    if (tag.find_first_not_of("abcdefghijkl") != std::string::npos) continue;
    std::erase(tag, gone);
    for (auto& letter : tag) letter = static_cast<char>(letter > gone ? letter - 1 : letter);
  }
  return util::join(parts, ":");
}

void drop_axes(const Strings& words, Lines& lines) {
  const auto rank = util::split(util::split(words.back(), ':').front(), 'x').size();
  for (std::size_t axis = 0; axis < rank && rank > 1; ++axis) {
    auto line = words;
    for (auto& word : line) {
      const auto start = word.find('=') + 1;
      const auto name = word.substr(0, start);
      if (name == "--strides=" || !word.starts_with("--"))
        word.replace(start, word.size(), without_size(word.substr(start), axis));
      if (name.ends_with("tag="))
        word.replace(start, word.size(), without_letter(word.substr(start), axis));
    }
    lines.insert(line);
  }
}

void drop_options(const Strings& words, Lines& lines) {
  for (std::size_t place = 1; place + 1 < words.size(); ++place) {
    auto line = words;
    line.erase(line.begin() + static_cast<int>(place));
    lines.insert(line);
    const auto start = words[place].find('=') + 1;
    const auto parts = util::split(words[place].substr(start), '+');
    for (std::size_t index = 0; index < parts.size() && parts.size() > 1; ++index) {
      auto fewer = parts;
      fewer.erase(fewer.begin() + static_cast<int>(index));
      line = words;
      line[place] = words[place].substr(0, start) + util::join(fewer, "+");
      lines.insert(line);
    }
  }
}

// Every edit that is taken lowers this, so shrinking ends.
auto bulk_of(const cases::Case& each) {
  const auto& problem = each.problem;
  auto tensors = problem.sources;
  util::append(tensors, {problem.weights, problem.destination});
  std::int64_t elements = 0;
  for (const auto& tensor : tensors) elements += tensor.present() ? cases::product(tensor.dims) : 0;
  std::int64_t numbers = 0;
  for (const auto& size : sizes_in(each.id)) numbers += size.value;
  return std::tuple(elements, each.id.size(), numbers);
}

// The library names blocked layouts only from three axes on, and a program needs the name.
bool has_unnamed_layout(const cases::Problem& problem) {
  auto tensors = problem.sources;
  tensors.push_back(problem.destination);
  return std::ranges::any_of(tensors, [](const cases::Tensor& tensor) {
    return tensor.dims.size() < 3 && tensor.tag != util::lower(tensor.tag);
  });
}

// The valid, smaller cases that are one edit away, the smallest first.
std::vector<cases::Case> smaller_cases(const cases::Case& start) {
  const auto words = util::words(start.id);
  Lines lines;
  drop_options(words, lines);
  drop_axes(words, lines);
  for (std::size_t place = 1; place < words.size(); ++place) {
    if (place + 1 == words.size() || words[place].starts_with("--strides="))
      edit_sizes(words, place, lines);
  }
  const auto limit = bulk_of(start);
  std::map<std::pair<decltype(bulk_of(start)), std::string>, cases::Case> ranked;
  for (const auto& line : lines) {
    try {
      const auto edited = cases::parse_case(util::join(line, " "));
      if (has_unnamed_layout(edited.problem) && !has_unnamed_layout(start.problem)) continue;
      if (const auto bulk = bulk_of(edited); bulk < limit)
        ranked.emplace(std::pair{bulk, edited.id}, edited);
    } catch (const util::InputError&) {
      continue;  // most edits break a rule of the primitive, and the parser knows them all
    }
  }
  return util::map(ranked, [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

cases::Case shrink(cases::Case start, const std::function<bool(const cases::Case&)>& still_fails) {
  std::set<std::string> asked;
  for (;;) {
    const auto cases = smaller_cases(start);
    const auto found = std::ranges::find_if(cases, [&](const cases::Case& each) {
      return asked.insert(each.id).second && still_fails(each);
    });
    if (found == cases.end()) return start;
    start = *found;
  }
}

}  // namespace upgate::analysis
