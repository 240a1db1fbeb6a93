#include <fmt/core.h>

#include <iostream>

#include "cli/commands/local.hpp"
#include "cli/config.hpp"
#include "cli/output.hpp"
#include "core/report/json.hpp"
#include "dashboards/terminal/report.hpp"
#include "runners/commands/recording.hpp"
#include "util/error.hpp"
#include "workloads/saved.hpp"

namespace upgate::cli {
namespace {

core::Workload chosen(const WorkloadArguments& arguments, const OutputFiles& outputs) {
  const auto config = load_config(arguments.config);
  outputs.protect(config);
  outputs.protect(std::vector{arguments.name});
  return read_workload(arguments.name, config, arguments.dims, outputs);
}

void save(core::Workload workload, const WorkloadArguments& arguments, const Output& output) {
  workload.facts.is_private = workload.facts.is_private || arguments.is_private;
  auto text = dashboards::coverage_text(workload);
  if (arguments.output != "-")
    text += fmt::format("Saved as {}. Give it to 'upgate compare' with --workload.\n",
                        arguments.output);
  output.write(text, workloads::saved_text(workload));
}

}  // namespace

int show_workload(const WorkloadArguments& arguments) {
  const Output output(arguments.json);
  const auto workload = chosen(arguments, OutputFiles({{"--json", arguments.json}}));
  output.write(dashboards::terminal_text(workload), core::to_json(workload));
  return 0;
}

int import_workload(WorkloadArguments arguments) {
  if (arguments.output.empty()) arguments.output = "-";
  const Output output(arguments.output, "--output");
  const auto workload = chosen(arguments, OutputFiles({{"--output", arguments.output}}));
  if (!workload.facts.is_counted)
    throw util::InputError("'{}' is not a file. Import a log, benchdnn lines or an ONNX model.",
                           arguments.name);
  require_cases(workload);
  save(workload, arguments, output);
  return 0;
}

int record_workload(WorkloadArguments arguments) {
  if (arguments.output.empty()) {
    arguments.output = "workload.json";
    if (fs::exists(arguments.output))
      throw util::InputError("workload.json exists. Name it, or another file, with --output.");
  }
  const Output output(arguments.output, "--output");
  OutputFiles({{"--output", arguments.output}}).protect(arguments.command);
  auto [workload, exit] =
      runners::record(arguments.command, arguments.output == "-" ? std::cerr : std::cout);
  const bool failed = exit && !exit->ok();
  const auto ending = failed ? "the command ended with " + exit->text() : "the command ended";
  workload.name = "the recording";
  if (workload.cases.empty() && workload.facts.skipped.empty())
    throw util::InputError(
        ending +
        ", and oneDNN logged no execution. Check that it runs a model on the CPU with oneDNN "
        "turned on, and does not hide its standard output, as pytest does without -s.");
  require_cases(workload);
  if (failed)
    workload.facts.notes.push_back(ending + "; a primitive that was running then is not logged");
  save(std::move(workload), arguments, output);
  return failed ? 1 : 0;
}

}  // namespace upgate::cli
