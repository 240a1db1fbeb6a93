#include <fmt/format.h>

#include <csignal>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "runners/comparison.hpp"
#include "system/interrupt.hpp"

namespace upgate::cli {
namespace {

CLI::App* add_calibrate(CLI::App& upgate, CompareArguments& arguments) {
  auto& app = *upgate.add_subcommand("calibrate", "Measure this machine's noise");
  app.add_option("SPEC", arguments.specs.baseline, "The version to time against itself")
      ->required();
  add_what_to_run(app, arguments, std::chrono::minutes(1));
  add_threads_and_isa(app, arguments);
  app.footer("Without --workload or --case, resnet50 runs in f32. It takes the whole budget.");
  return &app;
}

CLI::App* add_compare(CLI::App& upgate, CompareArguments& arguments) {
  auto& app = *upgate.add_subcommand("compare", "Compare two oneDNN versions");
  app.add_option("BASELINE", arguments.specs.baseline, "The version in use")
      ->required()
      ->type_name("SPEC");
  app.add_option("CANDIDATE", arguments.specs.candidate, "The version to move to")
      ->required()
      ->type_name("SPEC");
  add_what_to_run(app, arguments, runners::Comparison::usual_budget);
  app.add_option("--threads", arguments.thread_counts,
                 "Default: one for each core. A list is a sweep")
      ->type_name("N[,N...]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform([](const std::string& typed) { return core::trim(typed); })
      ->check(between(1, most_threads));
  app.add_option("--isa", arguments.isa, "Cap the instruction set, such as avx2. A list is a sweep")
      ->type_name("NAME[,NAME...]")
      ->join(',');
  add_way_to_run(app, arguments);
  app.add_flag("--api", arguments.api_only, "Only list the changes to the API, and exit with 0")
      ->excludes("--workload", "--case");
  add_markdown(app, arguments.markdown)->excludes("--api");
  auto* html = add_html(app, arguments.html)->excludes("--api");
  app.add_flag("--private", arguments.with_private,
               "Show private workloads in full in the HTML too")
      ->needs(html)
      ->excludes("--public");
  app.add_option("--repo", arguments.repository,
                 "A framework's clone: validate the pins that move from one ref to the other")
      ->type_name("DIR")
      ->excludes("--api");
  app.add_option("--pin", arguments.pin, "Only this one, by its name or file")
      ->type_name("NAME")
      ->needs("--repo");
  app.callback([&] {
    arguments.has_target = app.count("--target") > 0;
    arguments.has_budget = app.count("--budget") > 0;
  });
  add_git_options(app, "", "both", arguments.git_for_both);
  for (const auto which : core::both) {
    add_git_options(app, name_of(which) + std::string("-"), std::string("the ") + name_of(which),
                    arguments.git[which]);
  }
  app.footer(
      "A SPEC is debian:SUITE, conda:VERSION, git:REF, git:URL#REF or prefix:DIR.\n"
      "With --repo, the two are the base's ref and the head's, such as origin/main and HEAD.\n"
      "Without --workload or --case, kernels runs, resnet50 and bert in f32 and int8, and "
      "upgate.toml's workloads.\n"
      "Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 undecided.");
  return &app;
}

CLI::App* add_pins(CLI::App& upgate, PinsArguments& arguments) {
  auto& app = *upgate.add_subcommand("pins", "Show the oneDNN pins that a change moves");
  app.add_option("BASE_REF", arguments.refs.baseline, "Such as origin/main")->required();
  app.add_option("HEAD_REF", arguments.refs.candidate, "Such as HEAD")->required();
  app.add_option("--repo", arguments.repository, "The framework's clone")
      ->type_name("DIR")
      ->capture_default_str();
  app.add_option("--config", arguments.config, "Default: upgate.toml as BASE_REF has it")
      ->type_name("FILE");
  add_json(app, arguments.json);
  app.footer("The baseline is the pin at the merge base of the two.");
  return &app;
}

CLI::App* add_workload(CLI::App& upgate, WorkloadArguments& arguments) {
  auto& app = *upgate.add_subcommand("workload", "Look at, record or save a workload")
                   ->require_subcommand(1);
  auto& show = *app.add_subcommand("show", "List a workload's cases, and where its time goes");
  show.add_option("NAME|FILE", arguments.name,
                  "Such as bert:int8:8, model.onnx or verbose.log; - is the standard input")
      ->required();
  add_reading(show, arguments.dims, arguments.config);
  add_json(show, arguments.json);

  auto& import =
      *app.add_subcommand("import", "Save a file's shapes and call counts, and nothing else");
  import.add_option("FILE", arguments.name, "A verbose log, benchdnn lines or an ONNX model")
      ->required();
  import.add_option("-o,--output", arguments.output, "Default: the standard output")
      ->type_name("FILE");
  add_reading(import, arguments.dims, arguments.config);
  import.final_callback([&] {
    if (arguments.output.empty()) arguments.output = "-";
  });

  auto& record =
      *app.add_subcommand("record", "Run a command, and save the shapes that oneDNN ran");
  record.add_option("COMMAND", arguments.command, "After --, such as: -- python3 infer.py")
      ->required();
  record.add_option("-o,--output", arguments.output, "Default: workload.json")->type_name("FILE");
  for (auto* saving : {&import, &record})
    saving->add_flag("--private", arguments.is_private, "Keep its shapes out of public reports");
  return &app;
}

CLI::App* add_prune(CLI::App& installs, PruneArguments& arguments) {
  auto& app = *installs.add_subcommand("prune", "Remove what has not been used lately");
  auto* names = app.add_option("NAME", arguments.names, "Remove only these keys or specs");
  auto* all =
      app.add_flag("--all", arguments.all, "Remove everything that is not in use")->excludes(names);
  app.add_option("--unused-for", arguments.unused_days, "What counts as lately")
      ->type_name("DAYS")
      ->capture_default_str()
      ->check(between(0, 36500))
      ->excludes(names)
      ->excludes(all);
  return &app;
}

// Names what the innermost command takes.
std::string usage_error(const CLI::App* app, const CLI::ParseError& error) {
  auto path = app->get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += " " + app->get_name();
  }
  std::vector<std::string> choices;
  for (const auto* command : app->get_subcommands({})) {
    if (!command->get_group().empty()) choices.push_back(command->get_name());
  }
  for (const auto* option : app->get_options()) choices.push_back(option->get_name());
  const auto unknown = app->remaining();
  return fmt::format(
      "{}.\n'{}' takes: {}.",
      unknown.empty() ? error.what() : fmt::format("'{}' is not expected here", unknown[0]), path,
      fmt::join(choices, ", "));
}

int run(int count, char** words) {
  CLI::App app("Tells what moving from one oneDNN version to another does.", "upgate");
  app.require_subcommand(1);
  app.set_version_flag("--version", "upgate " UPGATE_VERSION);
  app.get_formatter()->column_width(40);

  CompareArguments compare_arguments;
  const auto* comparing = add_compare(app, compare_arguments);

  std::function<int()> command;
  add_search_commands(app, command);

  WorkloadArguments workload_arguments;
  const auto* workload = add_workload(app, workload_arguments);

  std::optional<std::string> json;
  PruneArguments prune_arguments;
  auto* installs =
      app.add_subcommand("installs", "List or prune the cached installs")->require_subcommand(0, 1);
  add_json(*installs, json);
  installs->add_subcommand("list", "List them; the default")->fallthrough();
  const auto* pruning = add_prune(*installs, prune_arguments);

  CompareArguments calibrate_arguments;
  const auto* calibrating = add_calibrate(app, calibrate_arguments);

  PinsArguments pins_arguments;
  const auto* pins = add_pins(app, pins_arguments);

  add_service_commands(app, command);

  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw core::InputError(usage_error(&app, error));
  }
  if (command) return command();
  if (comparing->parsed()) return compare(compare_arguments);
  if (pins->parsed()) return show_pins(pins_arguments);
  if (calibrating->parsed()) return calibrate(calibrate_arguments);
  if (workload->got_subcommand("show")) return show_workload(workload_arguments);
  if (workload->got_subcommand("import")) return import_workload(workload_arguments);
  if (workload->got_subcommand("record")) return record_workload(workload_arguments);
  return pruning->parsed() ? prune_installs(prune_arguments) : list_installs(json);
}

}  // namespace
}  // namespace upgate::cli

int main(int count, char** words) {
  upgate::system::catch_interrupts();
  try {
    return upgate::cli::run(count, words);
  } catch (const upgate::system::Interrupted& interrupted) {
    std::cerr << "upgate: interrupted\n";
    // Ends by the signal itself, so that a calling script stops too.
    (void)std::signal(interrupted.signal, SIG_DFL);
    return std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    std::cerr << "upgate: " << upgate::core::printable(error.what()) << '\n';
    return upgate::cli::bad_usage;
  }
}
