#include "cases/line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/benchdnn_arguments.hpp"
#include "cases/data_types.hpp"
#include "util/text.hpp"

namespace upgate::cases {

std::string choose(std::string_view what, std::string_view typed, std::string_view choices) {
  for (const auto& choice : util::words(choices)) {
    if (util::lower(choice) == util::lower(typed)) return choice;
  }
  refuse_choice(what, typed, choices);
}

void refuse_choice(std::string_view what, std::string_view typed, std::string_view choices) {
  refuse("{} '{}' is not one that upgate runs. Use one of: {}", what, typed,
         util::join(util::words(choices), ", "));
}

std::string data_type_names() { return util::join(data_type_table, " ", &DataType::name); }

std::string choose_type(std::string_view typed) {
  return choose("the data type", typed, data_type_names());
}

float parse_float(std::string_view what, std::string_view typed) {
  const auto value = util::parse_number<float>(typed);
  if (!value || !std::isfinite(*value)) refuse("{} needs a number, not '{}'", what, typed);
  return *value;
}

std::string float_text(float value) { return util::replace_all(fmt::format("{}", value), "+", ""); }

CaseLine::CaseLine(std::string_view line) {
  for (const auto& word : parse_case_command(line).arguments) {
    if (is_option(word)) {
      read_option(word);
    } else if (descriptor_.empty()) {
      descriptor_ = word;
    } else {
      refuse("it has two problems, '{}' and '{}'. Give each its own --case", descriptor_, word);
    }
  }
  if (driver_.empty()) refuse("it names no primitive, such as --conv or --matmul");
  respell_options(driver_, options_);
}

void CaseLine::read_option(const std::string& word) {
  const auto equals = word.find('=');
  const auto option = option_name(word);
  if (option == "reset") {
    if (descriptor_.empty()) reset_options(options_);
  } else if (equals == std::string::npos) {
    if (!driver_.empty() && names_driver(word))
      refuse("it has two primitives, --{} and {}. Give each its own --case", driver_, word);
    if (!driver_.empty()) refuse("{} needs '=' and a value", word);
    driver_ = option;
  } else if (util::contains(word, ",")) {
    refuse("{} lists several values. Give each its own --case", word);
  } else {
    options_[option] = word.substr(equals + 1);
  }
}

std::string CaseLine::take(const std::string& option, const std::string& usual) {
  asked_.insert("--" + option);
  const auto typed = util::value_or(options_, option);
  return typed.empty() ? usual : typed;
}

void CaseLine::keep(const std::string& option, const std::string& value, const std::string& usual) {
  if (value != usual) kept_ += fmt::format(" --{}={}", option, value);
}

std::string CaseLine::choice(const std::string& option, std::string_view choices) {
  const auto usual = util::words(choices).front();
  auto value = choose("--" + option, take(option, usual), choices);
  keep(option, value, usual);
  return value;
}

float CaseLine::number(const std::string& option, float usual) {
  const auto value = parse_float("--" + option, take(option, fmt::to_string(usual)));
  keep(option, fmt::to_string(value), fmt::to_string(usual));
  return value;
}

int CaseLine::integer(const std::string& option, int usual, int highest) {
  const auto value = util::parse_number<int>(take(option, std::to_string(usual)));
  if (!value || *value < 0 || *value > highest)
    refuse("--{} needs a number from 0 to {}", option, highest);
  keep(option, std::to_string(*value), std::to_string(usual));
  return *value;
}

Strings CaseLine::spread(const std::string& option, Strings values, std::size_t count,
                         const std::string& usual) {
  if (count > 0 && values.size() == 1) values.resize(count, std::string(values[0]));
  if (count > 0 && values.size() != count) {
    refuse("--{} needs {}", option,
           count == 1 ? "one value" : fmt::format("1 or {} values", count));
  }
  // Where the default has a value for each source, benchdnn does not take a single value.
  const bool uniform = std::ranges::count(values, values[0]) == std::ssize(values);
  const bool single = uniform && count > 0 && !util::contains(usual, ":");
  keep(option, single ? values[0] : util::join(values, ":"), usual);
  return values;
}

Strings CaseLine::types(const std::string& option, std::size_t count, const std::string& usual) {
  return spread(option, util::map(util::split(take(option, usual), ':'), choose_type), count,
                usual);
}

Strings CaseLine::tags(const std::string& option, std::size_t count, const std::string& usual) {
  return spread(option, util::split(take(option, usual), ':'), count, usual);
}

std::string CaseLine::finish(const std::string& shortest_descriptor) const {
  for (const auto& [option, value] : options_) {
    // An empty value means the default, whatever the option is.
    if (asked_.contains("--" + option) || value.find_first_not_of(':') == std::string::npos)
      continue;
    refuse("upgate's --{} takes no --{}. It takes: {}", driver_, option, fmt::join(asked_, ", "));
  }
  return fmt::format("--{}{} {}", driver_, kept_, shortest_descriptor);
}

}  // namespace upgate::cases
