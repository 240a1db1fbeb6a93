#pragma once
#include <vector>

#include "runners/worker/launch.hpp"
#include "util/progress.hpp"

// The checking pass of a comparison.
namespace upgate::runners {

// Checks every case against the reference, on both sides at once, and writes the sides into the
// report. A suite's cases are checked again on one thread. `cases` are in the report's order.
void check_all(const core::Sides<Worker>& workers, const std::vector<cases::Case>& cases,
               core::Report& report, util::Progress& progress);

}  // namespace upgate::runners
