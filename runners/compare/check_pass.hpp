#pragma once
#include <vector>

#include "runners/worker/launch.hpp"
#include "util/progress.hpp"

namespace upgate::runners {

// The checking pass. Runs every case against the reference on both sides at once, and a suite's
// again on one thread, and writes the sides into the report. `cases` are in the report's order.
void check_all(const core::Sides<Worker>& workers, const std::vector<cases::Case>& cases,
               core::Report& report, util::Progress& progress);

}  // namespace upgate::runners
