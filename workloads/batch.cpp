#include "workloads/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cases/benchdnn_arguments.hpp"
#include "cases/primitives.hpp"
#include "cases/shell_words.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/input.hpp"
#include "workloads/tally.hpp"

namespace upgate::workloads {
namespace {

constexpr std::size_t deepest_include = 16, most_includes = 10'000, most_problems = 200'000;
using cases::is_option;
using cases::names_driver;

bool looks_like_problem(const std::string& word) {
  const auto shape = word.substr(0, word.find('n'));
  return util::is_word(shape, ":_.-+") && shape.find_first_of("0123456789") != std::string::npos &&
         std::isupper(static_cast<unsigned char>(shape[0])) == 0;
}

// oneDNN's own files name the primitive in their path: inputs/conv/shapes_resnet_50, test_conv_ci.
std::string driver_of(const fs::path& file) {
  const auto folder = fs::absolute(file).lexically_normal().parent_path();
  auto names = util::split(file.stem().string(), '_');
  names.insert(names.begin(), {folder.filename(), folder.parent_path().filename()});
  const auto* found = util::find_if(names, cases::find_primitive);
  return found == nullptr ? "" : *found;
}

class BatchReader {
 public:
  explicit BatchReader(const std::string& file) : driver_(driver_of(file)) {}

  void read(const std::string& text, const fs::path& file) {
    files_.push_back(file);
    std::string joined;
    std::size_t number = 0;
    for (const auto& raw :
         util::split(util::replace_all(text, {{"\r\n", "\n"}, {"\r", "\n"}}), '\n')) {
      const auto line = util::trim(util::replace_all(cases::without_escapes(raw), "\u00A0", " "));
      ++number;
      if (line.starts_with('#')) continue;
      place_ = fmt::format("{}, line {}", file.filename().string(), number);
      joined += line + '\n';
      if (!cases::is_continued(line)) read_line(std::exchange(joined, {}));
      if (joined.size() > Input::longest_line / 16)
        refuse("a continued line may have at most 64 kB");
    }
    read_line(joined);
    files_.pop_back();
  }

  core::Workload finish() && {
    if (prose_ > 0)
      tally_.note(
          fmt::format("{} with no case, first at {}", util::counted(prose_, "line"), first_prose_));
    auto workload = std::move(tally_).finish(Tally::most_listed_cases);
    workload.includes = std::move(includes_);
    return workload;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw util::InputError("{}: {}.", place_, cause);
  }

  void read_line(const std::string& line) {
    const auto [words, ignored] = cases::parse_case_command(line);
    for (const auto& name : ignored) tally_.note(name + " is ignored");
    if (std::ranges::any_of(words, names_driver)) {
      options_.clear();
    } else if (!words.empty() && !is_option(words[0]) &&
               !std::ranges::all_of(
                   words, [](auto& word) { return is_option(word) || looks_like_problem(word); })) {
      if (prose_++ == 0) first_prose_ = place_;
      return;
    }
    for (const auto& word : words) {
      if (is_option(word)) {
        read_option(word);
      } else {
        add_problem(word);
      }
    }
  }

  void read_option(const std::string& word) {
    const auto name = cases::option_name(word);
    const auto equals = word.find('=');
    if (names_driver(word)) {
      driver_ = name;
    } else if (name == "reset") {
      cases::reset_options(options_);
    } else if (equals == std::string::npos) {
      refuse(fmt::format(
          "'{}' is no primitive, and has no '=' and value. Write --conv, --matmul or the like",
          word));
    } else if (name == "batch") {
      include(word.substr(equals + 1));
    } else if (equals + 1 == word.size()) {
      options_.erase(name);
    } else {
      options_[name] = util::split(word.substr(equals + 1), ',');
      if (options_.size() > 64) refuse("over 64 options are in force. Add --reset");
    }
  }

  // Like benchdnn, this looks beside every batch file that is open, and in the working folder.
  void include(const std::string& typed) {
    const auto name = util::replace_all(typed, "\\", "/");
    if (files_.size() == deepest_include)
      refuse(fmt::format("--batch is nested over {} deep. Check that '{}' does not include itself",
                         deepest_include, name));
    if (includes_.size() == most_includes)
      refuse(fmt::format("there are over {} includes. Split the file", most_includes));
    std::vector<fs::path> places{name};
    for (const auto& open : files_) places.insert(places.begin(), open.parent_path() / name);
    const auto found = std::ranges::find_if(places, [](const fs::path& place) {
      std::error_code ignored;
      return fs::is_regular_file(place, ignored);
    });
    if (found == places.end())
      refuse(fmt::format("--batch names '{}', which is not beside it. Copy it there", name));
    const auto text = Input(fs::absolute(*found)).text(largest_text_file - included_);
    if (!text) refuse("the included files are over 16 MB together. Split the file");
    included_ += text->size();
    includes_.push_back(fs::absolute(*found));
    const auto place = place_;
    read(*text, *found);
    place_ = place;
  }

  void add_problem(const std::string& word) {
    if (driver_.empty())
      refuse(fmt::format("'{}' follows no primitive. Put one such as --conv above it",
                         word.substr(0, 80)));
    std::size_t count = 1;
    for (const auto& [name, values] : options_)
      count = std::min(count * values.size(), most_problems + 1);
    problems_ += count;
    if (problems_ > most_problems)
      refuse(
          fmt::format("its lists combine to over {} problems. Split the file, or list fewer values",
                      most_problems));

    const auto start = std::min(word.find('n'), word.size());
    auto name = word.substr(std::min(start + 1, word.size()));
    const auto star = name.rfind('*');
    const auto calls =
        util::parse_number<std::int64_t>(star == std::string::npos ? "" : name.substr(star + 1));
    if (calls) name.erase(star);
    for (std::size_t index = 0; index < count; ++index) {
      auto line = "--" + driver_;
      for (auto rest = index; const auto& [option, values] : options_) {
        if (const auto& value = values[rest % values.size()]; !value.empty())
          line += fmt::format(" --{}={}", option, value);
        rest /= values.size();
      }
      tally_.replay(line + " " + word.substr(0, start), name, {}, place_)
          .add(std::max<std::int64_t>(calls.value_or(1), 1));
    }
  }

  Tally tally_;
  std::string driver_;
  std::map<std::string, Strings> options_;
  std::vector<fs::path> files_;  // the open files, the innermost last
  std::string place_, first_prose_;
  Strings includes_;
  std::size_t included_ = 0, problems_ = 0, prose_ = 0;
};

}  // namespace

core::Workload read_batch(const std::string& text, const std::string& file) {
  BatchReader reader(file);
  reader.read(text, file);
  return std::move(reader).finish();
}

}  // namespace upgate::workloads
