#pragma once
#include <fmt/core.h>

#include <set>
#include <string>
#include <string_view>

#include "cases/spellings.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"

// The options of a benchdnn-style line, and their values. Everything here throws InputError.
namespace upgate::cases {

// Refuses the line. parse_case() puts the line in front of the cause, and a full stop behind it.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> cause, Values&&... values) {
  throw util::InputError(fmt::format(cause, std::forward<Values>(values)...));
}

// Returns the word of `choices` that `typed` is, in any letter case. `what` names it in the error.
std::string choose(std::string_view what, std::string_view typed, std::string_view choices);
[[noreturn]] void refuse_choice(std::string_view what, std::string_view typed,
                                std::string_view choices);
// "f32 bf16 ...", as choices.
[[nodiscard]] std::string data_type_names();
[[nodiscard]] std::string choose_type(std::string_view typed);
[[nodiscard]] float parse_float(std::string_view what, std::string_view typed);
// A number without a plus sign in its exponent.
[[nodiscard]] std::string float_text(float value);

// A primitive asks for its options one by one. Those that it keeps make the case's id, in the
// order in which it kept them.
class CaseLine {
 public:
  explicit CaseLine(std::string_view line);

  [[nodiscard]] const std::string& driver() const { return driver_; }
  [[nodiscard]] const std::string& descriptor() const { return descriptor_; }

  // Returns the value as typed, or `usual`. Only keep() puts a value into the id.
  std::string take(const std::string& option, const std::string& usual = "");
  void keep(const std::string& option, const std::string& value, const std::string& usual = "");

  // Each of these takes an option and keeps it. The first choice is the default.
  std::string choice(const std::string& option, std::string_view choices);
  float number(const std::string& option, float usual);
  int integer(const std::string& option, int usual, int highest);
  // A single value is repeated `count` times. A `count` of 0 takes any number of values.
  Strings types(const std::string& option, std::size_t count, const std::string& usual = "f32");
  Strings tags(const std::string& option, std::size_t count, const std::string& usual);
  std::string type(const std::string& option) { return types(option, 1).front(); }
  std::string tag(const std::string& option, const std::string& usual) {
    return tags(option, 1, usual).front();
  }

  // Refuses options that the primitive did not ask for, and returns the id.
  [[nodiscard]] std::string finish(const std::string& shortest_descriptor) const;

 private:
  void read_option(const std::string& word);
  Strings spread(const std::string& option, Strings values, std::size_t count,
                 const std::string& usual);

  std::string driver_, descriptor_, kept_;
  CaseOptions options_;
  std::set<std::string> asked_;
};

}  // namespace upgate::cases
