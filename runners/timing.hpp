#pragma once
#include <vector>

#include "analysis/schedule.hpp"
#include "core/progress.hpp"
#include "runners/command_trial.hpp"
#include "runners/launch.hpp"

namespace upgate::runners {

// The timing pass. Times each workload and case that ran on both sides, over pairs of fresh
// launches, until its speed is settled or the budget ends, and writes the speeds into the report. A
// worker that fails is recorded there too, and the rest goes on.
//
// `cases` and `workloads` are in the report's order. The caller holds the machine's lock.
void time_all(const core::Sides<Worker>& workers, const std::vector<core::Case>& cases,
              const std::vector<core::Workload>& workloads, std::chrono::duration<double> budget,
              unsigned seed, core::Report& report, core::Progress& progress,
              analysis::Schedule::Until until = analysis::Schedule::Until::settled,
              CommandTrials* commands = nullptr);

}  // namespace upgate::runners
