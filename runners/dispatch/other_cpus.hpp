#pragma once
#include "runners/compare/contenders.hpp"

// The part of a default run that looks at the main server CPUs that the machine is not.
namespace upgate::runners {

// Creates the comparison's cases for each of them, and adds what that shows to the report.
void try_other_cpus(const Comparison& comparison, const Contenders& contenders,
                    core::Report& report, util::Progress& progress);

}  // namespace upgate::runners
