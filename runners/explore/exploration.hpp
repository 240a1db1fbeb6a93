#pragma once
#include "runners/compare/comparison.hpp"
#include "runners/worker/launch.hpp"

// The search of a comparison: the layers of `models`, the generated cases of `explore`, and the
// causes of what they and the other workloads find.
namespace upgate::runners {

// The report's cases have been checked, apart from those from `first_layer` on, which only `models`
// has. Adds to the report, and to `cases`, which stays in its order. Does nothing if the comparison
// has neither workload.
void explore(const Comparison& comparison, const core::Sides<Worker>& workers,
             std::size_t first_layer, std::vector<cases::Case>& cases, core::Report& report,
             util::Progress& progress);

}  // namespace upgate::runners
