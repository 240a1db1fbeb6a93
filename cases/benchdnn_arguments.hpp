#pragma once
#include <map>
#include <string>
#include <string_view>

#include "util/aliases.hpp"

// Finds benchdnn's arguments in a line as people paste it, for --case and for files alike.
namespace upgate::cases {

struct CaseCommand {
  // Drivers, options that describe a problem, --reset, --batch and problems, without quotes.
  Strings arguments;
  // Names of the options and variables that were dropped although they change how benchdnn runs a
  // problem, such as "--impl" and "OMP_NUM_THREADS".
  Strings ignored;
};

// Drops prompts, variables, launchers, the program, options that only steer benchdnn, redirections,
// pipes and comments. Other text comes back as its words.
[[nodiscard]] CaseCommand parse_case_command(std::string_view line);

[[nodiscard]] bool is_option(std::string_view word);
// "--Bia_dt=f32" → "bia-dt".
[[nodiscard]] std::string option_name(std::string_view word);
// Whether the word is one such as --conv. Also true for benchdnn's drivers that upgate lacks.
[[nodiscard]] bool names_driver(std::string_view word);

// Does what --reset does. --engine stays, since it is not an option of a driver.
template <class Value>
void reset_options(std::map<std::string, Value>& options) {
  std::erase_if(options, [](const auto& option) { return option.first != "engine"; });
}

}  // namespace upgate::cases
