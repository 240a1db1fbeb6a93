// The flags of compare, calibrate and pins.
#include "cli/flags/common.hpp"
#include "runners/compare/comparison.hpp"

namespace upgate::cli {

void add_calibrate(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<CompareArguments>(
      upgate, "calibrate", "Measure this machine's noise", calibrate, chosen);
  app.add_option("SPEC", arguments.specs.baseline, "The version to time against itself")
      ->required();
  add_what_to_run(app, arguments, std::chrono::minutes(1));
  for (const auto* flag : {"--seed", "--explore"}) app.remove_option(app.get_option(flag));
  add_threads_and_isa(app, arguments);
  app.footer("Without --workload or --case, resnet50 runs in f32. It takes the whole budget.");
}

void add_compare(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<CompareArguments>(
      upgate, "compare", "Compare two oneDNN versions", compare, chosen);
  add_value(app, "BASELINE", "SPEC", arguments.specs.baseline, "The version in use")->required();
  add_value(app, "CANDIDATE", "SPEC", arguments.specs.candidate, "The version to move to")
      ->required();
  add_command_flags(app, arguments.command);
  add_what_to_run(app, arguments, runners::Comparison::usual_budget);
  add_value(app, "--threads", "N[,N...]", arguments.thread_counts,
            "Default: one for each core. A list is a sweep")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform([](const std::string& typed) { return util::trim(typed); })
      ->check(between(1, most_threads));
  add_value(app, "--isa", "NAME[,NAME...]", arguments.isa,
            "Cap the instruction set, such as avx2. A list is a sweep")
      ->join(',');
  add_how_to_run(app, arguments);
  app.add_flag("--api", arguments.api_only, "Only list the changes to the API, and exit with 0")
      ->excludes("--workload", "--case");
  add_full(app, arguments.is_full);
  add_markdown(app, arguments.markdown)->excludes("--api");
  auto* html = add_html(app, arguments.html)->excludes("--api");
  app.add_flag("--show-private", arguments.shows_private,
               "Show private workloads in full in the HTML too")
      ->needs(html)
      ->excludes("--public");
  add_value(app, "--repo", "DIR", arguments.repository,
            "A framework's clone: validate the pins that move from one ref to the other")
      ->excludes("--api");
  add_value(app, "--pin", "NAME", arguments.pin, "Only this one, by its name or file")
      ->needs("--repo");
  app.add_flag("--prepare", arguments.only_prepares,
               "Only build the head's pins into the cache, for later pull requests")
      ->needs("--repo")
      ->excludes("--json", "--markdown", "--html", "--pin");
  app.get_option("--target")->each([&is_given = arguments.has_target](const std::string&) {
    is_given = true;
  });
  add_git_options(app, "", "both", arguments.git_for_both);
  for (const auto which : core::both) {
    add_git_options(app, name_of(which) + std::string("-"), std::string("the ") + name_of(which),
                    arguments.git[which]);
  }
  app.footer(
      "A SPEC is debian:SUITE, conda:VERSION, git:REF, git:URL#REF or prefix:DIR. A framework\n"
      "with oneDNN inside is pypi:NAME==VERSION or env:DIR, and runs a command of your own:\n"
      "  upgate compare BASELINE CANDIDATE [FLAGS] -- python infer.py\n"
      "With --repo, the two are the base's ref and the head's, such as origin/main and HEAD.\n"
      "Without --workload or --case, kernels, models and explore run, resnet50 and bert in f32 and "
      "int8, llm in "
      "the types that suit the CPU, and upgate.toml's workloads.\n"
      "Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 undecided.");
}

void add_pins(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<PinsArguments>(
      upgate, "pins", "Show the oneDNN pins that a change moves", show_pins, chosen);
  app.add_option("BASE_REF", arguments.refs.baseline, "Such as origin/main")->required();
  app.add_option("HEAD_REF", arguments.refs.candidate, "Such as HEAD")->required();
  add_value(app, "--repo", "DIR", arguments.repository, "The framework's clone")
      ->capture_default_str();
  add_value(app, "--config", "FILE", arguments.config, "Default: upgate.toml as BASE_REF has it");
  add_json(app, arguments.json);
  app.footer("The baseline is the pin at the merge base of the two.");
}

}  // namespace upgate::cli
