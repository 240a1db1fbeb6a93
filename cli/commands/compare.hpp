#pragma once
#include <unistd.h>

#include <iostream>

#include "cli/commands/local.hpp"
#include "cli/output.hpp"
#include "cli/overwrite.hpp"
#include "core/config/config.hpp"
#include "dashboards/terminal/progress.hpp"
#include "runners/compare/comparison.hpp"

// What `compare` shares with `compare --repo` and the searches.
namespace upgate::cli {

[[nodiscard]] OutputFiles outputs_of(const CompareArguments& arguments);
// The files that its flags name, other than the configuration.
void spare_inputs(const OutputFiles& outputs, const CompareArguments& arguments);
// It reads the workloads, and refuses an output that would replace an input.
[[nodiscard]] runners::Comparison comparison_of(const CompareArguments& arguments,
                                                const core::Config& config);
// The same without its specs.
[[nodiscard]] runners::Comparison what_to_run(const CompareArguments& arguments,
                                              const core::Config& config);
// At each ISA and thread count of the arguments.
[[nodiscard]] core::Sweep run_sweep(const runners::Comparison& comparison,
                                    const CompareArguments& arguments);
// One for each report. Where there are several, their names tell the ISA and the threads.
void add_outcomes(core::Review& review, const core::Outcome& common,
                  std::vector<core::Report> reports);

// The progress display is gone before the result is written.
template <class Work>
auto with_progress(const Work& work) {
  dashboards::ProgressDisplay progress(std::cerr, terminal_columns(STDERR_FILENO));
  return work(installs::Cache(installs::Cache::default_root()), progress);
}

}  // namespace upgate::cli
