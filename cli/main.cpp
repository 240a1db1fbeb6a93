#include <fmt/format.h>

#include <csignal>
#include <iostream>

#include "cli/flags/common.hpp"
#include "cli/output.hpp"
#include "installs/cache.hpp"
#include "system/interrupt.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cli {
namespace {

// The error, followed by the subcommands and flags that the innermost command takes.
std::string usage_error(const CLI::App* app, const CLI::ParseError& error) {
  auto path = app->get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += " " + app->get_name();
  }
  auto choices = util::map(commands_of(*app), &CLI::App::get_name);
  for (const auto* option : app->get_options()) choices.push_back(option->get_name());
  const auto unknown = app->remaining();
  return fmt::format(
      "{}.\n'{}' takes: {}.",
      unknown.empty() ? error.what() : fmt::format("'{}' is not expected here", unknown[0]), path,
      fmt::join(choices, ", "));
}

// Empty if `own_command` is given, and the words before it lack a version.
std::optional<int> run(Strings words, const Strings& own_command) {
  CLI::App app("Tells what moving from one oneDNN version to another does.", "upgate");
  app.require_subcommand(1);
  app.set_version_flag("--version", "upgate " UPGATE_VERSION);
  app.get_formatter()->column_width(40);

  Chosen chosen;
  for (const auto add : {add_compare, add_report_commands, add_bisect, add_recommend, add_shrink,
                         add_workload, add_installs, add_calibrate, add_pins, add_service_commands,
                         add_doctor, add_man, add_complete})
    add(app, chosen);

  try {
    std::ranges::reverse(words);  // as CLI11 takes them
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (!own_command.empty() && error.get_name() == "RequiredError") return std::nullopt;
    throw util::InputError(usage_error(&app, error));
  }
  const int code = chosen(own_command);
  print({});
  return code;
}

// After the versions, -- starts the user's own command. Before them, it only ends the flags.
int run(const Strings& words) {
  const auto mark = std::ranges::find(words, "--");
  if (words.end() - mark > 1 && util::is_listed(words.front(), "compare bisect")) {
    if (const auto code = run({words.begin(), mark}, {mark + 1, words.end()})) return *code;
  }
  return run(words, {}).value_or(bad_usage);
}

}  // namespace
}  // namespace upgate::cli

int main(int count, char** words) {
  upgate::system::catch_interrupts();
  try {
    return upgate::cli::run({words + 1, words + count});
  } catch (const upgate::system::Interrupted& interrupted) {
    std::cerr << "upgate: interrupted\n";
    // Ends by the signal itself, so that a calling script stops too.
    (void)std::signal(interrupted.signal, SIG_DFL);
    return std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    std::cerr << "upgate: " << upgate::util::printable(upgate::installs::with_remedy(error))
              << '\n';
    return upgate::cli::bad_usage;
  }
}
