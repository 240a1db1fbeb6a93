#pragma once
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <optional>

#include "cli/commands/local.hpp"
#include "util/text.hpp"
#include "util/time.hpp"

// Helpers for declaring commands and flags with CLI11, and the flags that commands share.
namespace upgate::cli {

inline constexpr double day = 86400;
inline constexpr int most_threads = 1024;

// The command that was typed, with its arguments. It takes the user's own command from after the
// --, and returns the exit code.
using Chosen = std::function<int(const Strings& own_command)>;

// Adds a command. Returns it together with the arguments that its flags should fill in. When nested
// commands are typed, the innermost becomes `chosen`.
template <class Arguments, class Run>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& parent, const std::string& name,
                                             const std::string& help, Run run, Chosen& chosen) {
  auto arguments = std::make_shared<Arguments>();
  auto* app = parent.add_subcommand(name, help)->callback([&chosen, run, arguments] {
    if (chosen) return;
    chosen = [run, arguments]([[maybe_unused]] const Strings& own_command) {
      if constexpr (std::is_same_v<Arguments, CompareArguments>)
        arguments->command.run = own_command;
      if constexpr (std::is_same_v<Arguments, SearchArguments>)
        arguments->run.command.run = own_command;
      return run(*arguments);
    };
  });
  return {*app, *arguments};
}

// CLI::Range lets NaN through, and prints its limits with six decimals.
template <class Number>
CLI::Validator between(Number low, Number high) {
  return {[=](const std::string& typed) {
            const auto value = util::parse_number<Number>(typed);
            const bool valid = value && *value >= low && *value <= high;
            return valid ? "" : fmt::format("'{}' is not a number from {} to {}", typed, low, high);
          },
          ""};
}

// A flag or an operand with one value, which the help calls `value`.
template <class Field>
CLI::Option* add_value(CLI::App& app, const std::string& flag, const std::string& value,
                       Field& field, const std::string& help) {
  return app.add_option(flag, field, help)->type_name(value);
}

// A repeatable flag. It takes one value each time, so that it never swallows a spec that follows.
inline CLI::Option* add_repeated(CLI::App& app, const std::string& flag, const std::string& value,
                                 Strings& values, const std::string& help) {
  return app
      .add_option_function<std::string>(
          flag, [&](const std::string& typed) { values.push_back(typed); }, help)
      ->trigger_on_parse()
      ->type_name(value);
}

inline void add_json(CLI::App& app, std::optional<std::string>& file) {
  add_value(app, "--json", "FILE", file, "Also write JSON to this file; - is the standard output");
}

inline CLI::Option* add_full(CLI::App& app, bool& is_full) {
  return app.add_flag("--full", is_full, "Print the whole report, and not one screen");
}

inline CLI::Option* add_markdown(CLI::App& app, std::optional<std::string>& file) {
  return add_value(app, "--markdown", "FILE", file,
                   "Also write a pull request's comment to this file");
}

inline CLI::Option* add_html(CLI::App& app, std::optional<std::string>& file) {
  return add_value(app, "--html", "FILE", file, "Also write the report as one HTML file");
}

void add_git_options(CLI::App& app, const std::string& prefix, const std::string& whom,
                     GitArguments& git);
void add_dims_and_config(CLI::App& app, Strings& dims, std::optional<std::string>& config);
// --seed and --explore.
void add_exploring(CLI::App& app, int& seed, double& seconds);
// --workload, --case, --budget, --timeout, --seed, --explore, --dim, --config and --json.
void add_what_to_run(CLI::App& app, CompareArguments& arguments, util::Seconds budget);
// --threads and --isa with one value each. `compare` has its own, which take lists.
void add_threads_and_isa(CLI::App& app, CompareArguments& arguments);
// --target, --no-timing, --sandbox, --private and --public.
void add_how_to_run(CLI::App& app, CompareArguments& arguments);

// The flags of a command after --. All but --with need that command.
void add_command_flags(CLI::App& app, core::Command& command);

// The subcommands that are not hidden.
[[nodiscard]] std::vector<const CLI::App*> commands_of(const CLI::App& parent);

void add_compare(CLI::App& upgate, Chosen& chosen);
void add_report_commands(CLI::App& upgate, Chosen& chosen);
void add_calibrate(CLI::App& upgate, Chosen& chosen);
void add_pins(CLI::App& upgate, Chosen& chosen);
void add_bisect(CLI::App& upgate, Chosen& chosen);
void add_recommend(CLI::App& upgate, Chosen& chosen);
void add_shrink(CLI::App& upgate, Chosen& chosen);
void add_workload(CLI::App& upgate, Chosen& chosen);
void add_installs(CLI::App& upgate, Chosen& chosen);
void add_doctor(CLI::App& upgate, Chosen& chosen);
void add_service_commands(CLI::App& upgate, Chosen& chosen);
// Hidden commands, for the build and for shells. Both work from the flags of the other commands.
void add_man(CLI::App& upgate, Chosen& chosen);
void add_complete(CLI::App& upgate, Chosen& chosen);

}  // namespace upgate::cli
