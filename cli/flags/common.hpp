#pragma once
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <optional>

#include "cli/commands/local.hpp"
#include "util/text.hpp"
#include "util/time.hpp"

// What the flags of all commands share.
namespace upgate::cli {

inline constexpr double day = 86400;
inline constexpr int most_threads = 1024;

// The command that was typed, with its arguments. It returns the exit code.
using Chosen = std::function<int()>;

// One command, and the arguments that its flags are to fill in. Of nested ones, the inner is
// chosen.
template <class Arguments, class Run>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& parent, const std::string& name,
                                             const std::string& help, Run run, Chosen& chosen) {
  auto arguments = std::make_shared<Arguments>();
  auto* app = parent.add_subcommand(name, help)->callback([&chosen, run, arguments] {
    if (!chosen) chosen = [run, arguments] { return run(*arguments); };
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

// Takes one value each time it is given, so that it never swallows a spec.
inline CLI::Option* add_repeated(CLI::App& app, const std::string& flag, const std::string& value,
                                 std::vector<std::string>& values, const std::string& help) {
  return app
      .add_option_function<std::string>(
          flag, [&](const std::string& typed) { values.push_back(typed); }, help)
      ->trigger_on_parse()
      ->type_name(value);
}

inline void add_json(CLI::App& app, std::optional<std::string>& file) {
  app.add_option("--json", file, "Also write JSON to this file; - is the standard output")
      ->type_name("FILE");
}

inline CLI::Option* add_markdown(CLI::App& app, std::optional<std::string>& file) {
  return app.add_option("--markdown", file, "Also write a pull request's comment to this file")
      ->type_name("FILE");
}

inline CLI::Option* add_html(CLI::App& app, std::optional<std::string>& file) {
  return app.add_option("--html", file, "Also write the report as one HTML file")
      ->type_name("FILE");
}

void add_git_options(CLI::App& app, const std::string& prefix, const std::string& whom,
                     GitArguments& git);
// --dim and --config.
void add_reading(CLI::App& app, std::vector<std::string>& dims, std::optional<std::string>& config);
// Those, and --workload, --case, --budget, --timeout and --json.
void add_what_to_run(CLI::App& app, CompareArguments& arguments, util::Seconds budget);
// One of each, where `compare` takes lists.
void add_threads_and_isa(CLI::App& app, CompareArguments& arguments);
// --target, --no-timing, --sandbox, --private and --public.
void add_way_to_run(CLI::App& app, CompareArguments& arguments);

// Those that users are told of.
[[nodiscard]] std::vector<const CLI::App*> commands_of(const CLI::App& parent);

void add_compare(CLI::App& upgate, Chosen& chosen);
void add_calibrate(CLI::App& upgate, Chosen& chosen);
void add_pins(CLI::App& upgate, Chosen& chosen);
void add_search_commands(CLI::App& upgate, Chosen& chosen);
void add_workload(CLI::App& upgate, Chosen& chosen);
void add_installs(CLI::App& upgate, Chosen& chosen);
void add_doctor(CLI::App& upgate, Chosen& chosen);
void add_service_commands(CLI::App& upgate, Chosen& chosen);
// These two are for the build and for shells. They describe the others from their flags.
void add_man(CLI::App& upgate, Chosen& chosen);
void add_complete(CLI::App& upgate, Chosen& chosen);

}  // namespace upgate::cli
