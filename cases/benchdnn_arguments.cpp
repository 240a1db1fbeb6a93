#include "cases/benchdnn_arguments.hpp"

#include <algorithm>
#include <span>

#include "cases/primitives.hpp"
#include "cases/shell_words.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

using CommandWords = std::span<const std::string>;

// These options say how benchdnn checks, measures and prints.
constexpr auto steering_options =
    "allow-enum-tags-only allow-unimpl attr-same-pd-check attr-scratchpad canonical check-alg "
    "check-ref-impl debug-check-ws def-scales execution-mode fast-ref fast-ref-gpu "
    "fix-times-per-prb max-ms-per-prb mem-check memory-kind mode mode-modifier num-streams "
    "perf-template repeats-per-prb scratchpad stream-kind summary sycl-memory-kind verbose";

// These options choose problems, kernels, threads or data, but change no problem.
constexpr auto run_options =
    "brgemm-attr buffer-prefix cold-cache cpu-isa-hints ctx-exe ctx-init global-impl "
    "global-skip-impl impl match skip-impl skip-nonlinear start";

bool starts_with_digit(std::string_view word) { return !word.empty() && util::is_digit(word[0]); }

// An editor's long dash may have doubled the hyphen of -v5.
bool is_verbosity(std::string_view word) {
  return word.starts_with("-v") || (word.starts_with("--v") && starts_with_digit(word.substr(3)));
}

bool is_descriptor(std::string_view word) {
  const auto channels = word.find("ic");
  return channels < word.find('n') && starts_with_digit(word.substr(channels + 2));
}

bool is_shape(std::string_view word) {
  return starts_with_digit(word) && util::contains(word, "x");
}

// Whether a space was typed inside an option, as in "--dt=f32, bf16". But a value may also end
// with a comma or a colon, and have a problem as the next word.
bool continues_option(const std::string& option, const std::string& next) {
  if (!is_option(option) || is_option(next) || is_verbosity(next) || is_shell_operator(next))
    return false;
  if (util::contains(",=+:", next.substr(0, 1))) return true;
  if (!util::contains(",=+:;", option.substr(option.size() - 1)) || is_descriptor(next))
    return false;
  if (!starts_with_digit(next)) return true;
  if (!option.ends_with(',')) return false;
  const auto last = option.substr(option.find_last_of(",=", option.size() - 2) + 1);
  return last.find_first_not_of("0123456789.-:x,") == std::string::npos && last != "," &&
         is_shape(last) == is_shape(next);
}

// In its table of times, benchdnn has "perf,cpu,KERNEL,NAME,--conv ... PROBLEM,0.23,...".
void unwrap_performance_row(Strings& all) {
  const auto row = std::ranges::find_if(
      all, [](auto& word) { return word.starts_with("perf,") && util::contains(word, ",--"); });
  if (row == all.end()) return;
  row->erase(0, row->find(",--") + 1);
  all.erase(all.begin(), row);
  all.back() = all.back().substr(0, all.back().find(','));
}

Strings mended_words(std::string_view line) {
  auto typed = command_words(line);
  unwrap_performance_row(typed);
  Strings mended;
  for (auto& word : typed) {
    for (const auto& primitive : all_primitives()) {
      if (primitive.respell_descriptor != nullptr) word = primitive.respell_descriptor(word);
    }
    if (!mended.empty() && continues_option(mended.back(), word)) {
      mended.back() += word;
    } else {
      mended.push_back(std::move(word));
    }
  }
  return mended;
}

// A launcher has options of its own, and the program may have any name or none.
std::size_t start_of_arguments(CommandWords all) {
  const std::size_t driver = std::ranges::find_if(all, names_driver) - all.begin();
  for (auto place = std::min(driver, all.size() - 1); place > 0; --place) {
    const auto& before = all[place - 1];
    if (all[place].starts_with('-') && !util::contains(before, "=") &&
        util::contains(util::lower(before), "benchdnn"))
      return place;
  }
  // Without a driver, any word but Markdown's quoting sign may be a problem.
  if (driver == all.size())
    return std::ranges::find_if(all, [](auto& word) { return word[0] != '>'; }) - all.begin();
  if (is_option(all[0])) return 0;
  // The problem itself may be in front.
  if ((is_shape(all[0]) || is_descriptor(all[0])) && std::ranges::all_of(all.subspan(1), is_option))
    return 0;
  const auto belongs = [](const std::string& word) {
    return is_verbosity(word) || word == "--reset" ||
           (is_option(word) && util::contains(word, "="));
  };
  auto start = driver;
  while (start > 0 && belongs(all[start - 1])) --start;
  return start;
}

// Returns the option that has the same effect on the problem as the environment variables, if any.
std::string read_variables(CommandWords front, CaseCommand& command) {
  std::string option;
  for (const auto& word : front) {
    const auto name = word.substr(0, word.find('='));
    if (name == word) continue;
    if (name.ends_with("_DEFAULT_FPMATH_MODE"))
      option = "--attr-fpmath" + util::lower(word.substr(name.size()));
    if (name == "OMP_NUM_THREADS" || name.ends_with("_MAX_CPU_ISA"))
      command.ignored.push_back(name);
  }
  return option;
}

// Returns what follows the command.
CommandWords read_command(CommandWords all, CaseCommand& command) {
  const auto start = start_of_arguments(all);
  const auto of_variables = read_variables(all.first(start), command);
  // In prose, the shell's operators are mere signs.
  const bool is_command = start < all.size() && all[start].starts_with('-');
  for (auto place = start; place < all.size(); ++place) {
    const auto& word = all[place];
    const auto name = is_option(word) ? option_name(word) : "";
    if (is_command && is_shell_operator(word)) {
      if (word.find_first_of("<>") == std::string::npos) return all.subspan(place + 1);
      ++place;  // the file that it redirects to
    } else if (util::is_listed(name, run_options)) {
      command.ignored.push_back("--" + name);
    } else if (!util::is_listed(name, steering_options) && !is_verbosity(word)) {
      command.arguments.push_back(word);
      if (!of_variables.empty() && (name == "reset" || names_driver(word)))
        command.arguments.push_back(of_variables);
    }
  }
  return {};
}

}  // namespace

CaseCommand parse_case_command(std::string_view line) {
  const auto all = mended_words(line);
  CaseCommand command;
  if (all.empty()) return command;
  // What follows the command is dropped, unless it is another call of benchdnn.
  for (auto rest = read_command(all, command); std::ranges::any_of(rest, names_driver);) {
    command.arguments.emplace_back("--reset");
    rest = read_command(rest, command);
  }
  return command;
}

bool is_option(std::string_view word) {
  return word.starts_with("--") && word.size() > 2 && word[2] != '-';
}

std::string option_name(std::string_view word) {
  auto name = util::lower(word.substr(2, word.find('=') - 2));
  return name == "bia_dt" ? "bia-dt" : name;
}

bool names_driver(std::string_view word) {
  if (!is_option(word) || util::contains(word, "=")) return false;
  const auto name = option_name(word);
  return find_primitive(name) != nullptr || util::is_listed(name, "graph zeropad");
}

}  // namespace upgate::cases
