#pragma once
#include "runners/compare/comparison.hpp"

// A comparison's report before anything is measured.
namespace upgate::runners {

// It has no workloads or cases yet.
[[nodiscard]] core::Report blank_report(const Comparison& comparison,
                                        const core::Sides<core::InstallFacts>& installs,
                                        int threads);

// Where the layers go that only `models` has.
enum class Layers { last, before_suites };

// Lists the workloads and their cases in the report, and the same distinct cases in `cases`. With
// Layers::last, it returns the place of the first such layer.
std::size_t enlist(const Comparison& comparison, Layers layers, std::vector<cases::Case>& cases,
                   core::Report& report);

// The comparison as a reproducer states it. A served one has no policy file, and an operator's
// target gives way to the built-in one that it rests on, with its settings.
[[nodiscard]] Comparison as_reproduced(const Comparison& comparison);

}  // namespace upgate::runners
