#include "cli/flags/common.hpp"

#include <limits>

#include "runners/compare/comparison.hpp"

namespace upgate::cli {

std::vector<const CLI::App*> commands_of(const CLI::App& parent) {
  return parent.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
}

void add_git_options(CLI::App& app, const std::string& prefix, const std::string& whom,
                     GitArguments& git) {
  constexpr auto group = "Options for git: builds";
  add_repeated(app, "--" + prefix + "cmake-option", "NAME=VALUE", git.cmake_options,
               "A CMake option for " + whom + "; repeatable")
      ->group(group);
  add_repeated(app, "--" + prefix + "patch", "FILE", git.patches,
               "A patch for " + whom + "; repeatable")
      ->group(group);
  add_value(app, "--" + prefix + "acl", "REF", git.acl, "The Arm Compute Library for " + whom)
      ->group(group);
}

void add_dims_and_config(CLI::App& app, Strings& dims, std::optional<std::string>& config) {
  add_repeated(app, "--dim", "NAME=N", dims,
               "The size of an ONNX model's dynamic dimension; repeatable");
  add_value(app, "--config", "FILE", config,
            "The policy and workloads; default: upgate.toml, if it is here");
}

void add_exploring(CLI::App& app, int& seed, double& seconds) {
  add_value(app, "--seed", "N", seed, "Of explore; the same seed gives the same cases")
      ->check(between(0, std::numeric_limits<int>::max()));
  add_value(app, "--explore", "SECONDS", seconds,
            "Explore for this long, beside any other workloads")
      ->check(between(0.1, day));
}

void add_what_to_run(CLI::App& app, CompareArguments& arguments, util::Seconds budget) {
  add_repeated(app, "--workload", "NAME|FILE", arguments.workloads,
               "kernels, models or explore; resnet50, bert or llm as NAME[:f32|bf16|int8[:BATCH]], "
               "or llm:int4; one "
               "of upgate.toml's; or a verbose log, benchdnn lines or an ONNX model; repeatable");
  add_repeated(app, "--case", "LINE", arguments.cases,
               "A benchdnn line, such as '--matmul 128x768:768x768'; repeatable");
  add_value(app, "--budget", "SECONDS", arguments.budget, "The longest that a timing pass may take")
      ->default_val(budget.count())
      ->check(between(0.1, day))
      ->each([&arguments](const std::string&) { arguments.has_budget = true; });
  add_value(app, "--timeout", "SECONDS", arguments.timeout,
            "After this long, one step counts as hung")
      ->default_val(runners::Comparison::usual_timeout.count())
      ->check(between(0.1, day))
      ->each([&arguments](const std::string&) { arguments.has_timeout = true; });
  add_exploring(app, arguments.seed, arguments.exploring);
  add_dims_and_config(app, arguments.dims, arguments.config);
  add_json(app, arguments.json);
}

void add_threads_and_isa(CLI::App& app, CompareArguments& arguments) {
  add_value(app, "--threads", "N", arguments.threads, "Default: one for each core")
      ->check(between(1, most_threads));
  add_value(app, "--isa", "NAME", arguments.isa, "Cap the instruction set, such as avx2");
}

void add_how_to_run(CLI::App& app, CompareArguments& arguments) {
  add_value(app, "--target", "NAME", arguments.target,
            "x86-64, aarch64, x86-64:CPU (only created, such as sapphire-rapids), "
            "aarch64:CPU (emulated, such as a64fx), or one of upgate.toml's")
      ->capture_default_str();
  app.add_flag("--no-timing", arguments.no_timing, "Only check and trace each case");
  app.add_flag("--sandbox", arguments.sandbox, "Run workers and commands in the sandbox too");
  app.add_flag("--private", arguments.is_private,
               "Keep your own workloads private, as 'private = true' in upgate.toml does");
  app.add_flag("--public", arguments.for_public,
               "Leave out the shapes and logs of private workloads");
}

void add_command_flags(CLI::App& app, core::Command& command) {
  for (auto* option :
       {add_repeated(app, "--with", "REQUIREMENT", command.requirements,
                     "Install this beside each pypi: framework, such as transformers; repeatable"),
        add_value(app, "--metric", "TEXT", command.metric,
                  "Compare the number at the {} of its output, as in 'latency: {} ms', and not the "
                  "wall time"),
        app.add_flag("--higher-is-better", command.higher_is_better, "The metric is a rate")
            ->needs("--metric"),
        add_value(app, "--output", "FILE", command.output,
                  "A text or .npy file that it writes, in which the two sides must agree"),
        add_value(app, "--tolerance", "SHARE", command.tolerance, "By how much a value may differ")
            ->capture_default_str()
            ->check(between(0.0, 1.0))
            ->needs("--output")})
    option->group("Options for a command after --");
}

}  // namespace upgate::cli
