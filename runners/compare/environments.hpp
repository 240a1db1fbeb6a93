#pragma once
#include "installs/environment.hpp"
#include "runners/compare/comparison.hpp"

// Compares two frameworks with oneDNN inside, by running the team's commands in each.
namespace upgate::runners {

// The environment with all that the comparison's commands require. Throws InputError if the
// comparison has anything but commands, and as installs::find_environment does.
[[nodiscard]] installs::Environment environment_for(const core::Spec& spec,
                                                    const Comparison& comparison,
                                                    const installs::Cache& cache,
                                                    util::Progress& progress);

[[nodiscard]] core::Report compare_environments(const Comparison& comparison,
                                                const installs::Cache& cache,
                                                util::Progress& progress);

}  // namespace upgate::runners
