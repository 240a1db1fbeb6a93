#pragma once
#include <unistd.h>

#include <iostream>

#include "cli/commands/local.hpp"
#include "cli/output.hpp"
#include "core/config/config.hpp"
#include "dashboards/terminal/progress.hpp"
#include "runners/compare/comparison.hpp"

// What `compare` shares with `compare --repo` and the searches.
namespace upgate::cli {

[[nodiscard]] OutputFiles outputs_of(const CompareArguments& arguments);
// Refuses outputs that would overwrite a workload file or a patch that the flags name.
void protect_inputs(const OutputFiles& outputs, const CompareArguments& arguments);
// Reads the workloads, and refuses an output that would replace an input.
[[nodiscard]] runners::Comparison comparison_of(const CompareArguments& arguments,
                                                const core::Config& config);
// The `last` version only decides which workloads are the defaults.
[[nodiscard]] runners::Comparison comparison_without_specs(const CompareArguments& arguments,
                                                           const core::Config& config,
                                                           const core::Spec& last);
// Runs the comparison at each ISA and thread count in the arguments.
[[nodiscard]] core::Sweep run_sweep(const runners::Comparison& comparison,
                                    const CompareArguments& arguments);

// Calls `work(inputs..., cache, progress)`. The progress display is removed before this returns.
template <class Work, class... Inputs>
auto with_progress(const Work& work, const Inputs&... inputs) {
  dashboards::ProgressDisplay progress(std::cerr, terminal_columns(STDERR_FILENO));
  return work(inputs..., installs::Cache(installs::Cache::default_root()), progress);
}

}  // namespace upgate::cli
