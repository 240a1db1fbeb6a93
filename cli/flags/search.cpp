// The flags of bisect, recommend and shrink.
#include "runners/search/search.hpp"
#include "cli/flags/common.hpp"

namespace upgate::cli {
namespace {

void add_search(CLI::App& app, const char* of_specs, SearchArguments& arguments,
                util::Seconds budget) {
  app.add_option("SPEC", arguments.specs, of_specs)->required();
  add_what_to_run(app, arguments.run, budget);
  add_threads_and_isa(app, arguments.run);
  add_how_to_run(app, arguments.run);
  add_git_options(app, "", "every version", arguments.run.git_for_both);
}

void add_restart(CLI::App& app, SearchArguments& arguments) {
  app.add_flag("--restart", arguments.search.restarts, "Ignore what an interrupted run has found");
}

}  // namespace

void add_bisect(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<SearchArguments>(
      upgate, "bisect", "Find the release or commit where something changed", bisect, chosen);
  add_search(app, "The versions in their order, or a range such as git:v3.6..v3.7", arguments,
             runners::Search::usual_step_budget);
  add_command_flags(app, arguments.run.command);
  add_value(app, "--bug-reports", "DIR", arguments.folder,
            "Shrink what broke, and write reports for upstream here");
  app.add_flag("--releases-only", arguments.search.stops_at_releases,
               "Do not go on to the commits");
  add_value(app, "--max-builds", "N", arguments.search.most_builds,
            "Report ranges after this many builds")
      ->default_val(runners::Search::usual_builds)
      ->check(between(2, 10'000));
  app.add_flag("--all-primitives", arguments.search.builds_all,
               "Build all of oneDNN, and not only what the cases need");
  add_restart(app, arguments);
  app.footer(
      "Each version is compared with the next. Between two git: specs of one repository, its\n"
      "releases are searched, and then its commits. The budget is that of each step.\n"
      "A command of your own follows the versions after --, as for 'upgate compare'.\n"
      "Exit codes: 0 every change is placed, 2 bad usage or input, 3 some are only in a range.");
}

void add_recommend(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<SearchArguments>(
      upgate, "recommend", "Choose the release to move to", recommend, chosen);
  add_search(app, "The baseline, and then the versions to choose from", arguments,
             runners::Comparison::usual_budget);
  add_repeated(app, "--require", "LINE", arguments.required,
               "A case that the release must get right; repeatable");
  app.add_flag("--unreleased", arguments.search.takes_unreleased,
               "A commit, a release candidate or a prefix: may be chosen too");
  add_restart(app, arguments);
  app.footer(
      "Without --workload or --case, the workloads are those of 'upgate compare'.\n"
      "Exit codes: 0 there is one, 1 there is none, 2 bad usage or input, 3 undecided.");
}

void add_shrink(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<SearchArguments>(
      upgate, "shrink", "Shrink a failing case, and write a bug report", shrink, chosen);
  add_search(app, "A version that gets it right, if there is one, and then the bad one", arguments,
             runners::Search::usual_step_budget);
  for (const auto* flag : {"--workload", "--seed", "--explore", "--dim", "--private", "--public"})
    app.remove_option(app.get_option(flag));
  app.get_option("--case")->required()->description("The benchdnn line that fails");
  add_value(app, "-o,--output", "DIR", arguments.folder, "The folder for bug.md and bug.cpp")
      ->default_val(".");
  app.footer(
      "Exit codes: 0 the report is written, 2 bad usage or input, 3 the case does not fail.");
}

}  // namespace upgate::cli
