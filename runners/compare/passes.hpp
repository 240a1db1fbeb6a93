#pragma once
#include <span>
#include <vector>

#include "analysis/timing/schedule.hpp"
#include "runners/commands/trial.hpp"
#include "runners/worker/launch.hpp"
#include "util/progress.hpp"

// The checking pass and the timing pass of a comparison.
namespace upgate::runners {

// Checks every case against the reference, on both sides at once, and writes the sides into the
// report. A suite's cases are checked again on one thread. `cases` are the report's first.
void check_all(const core::Sides<Worker>& workers, std::span<const cases::Case> cases,
               core::Report& report, util::Progress& progress);
// The same for cases outside a report, on that many threads.
[[nodiscard]] std::vector<core::Sides<core::Side>> check_each(const core::Sides<Worker>& workers,
                                                              const std::vector<cases::Case>& cases,
                                                              int threads);

// Times each workload and case that ran on both sides, in pairs of fresh launches, until its speed
// is settled or the budget ends. Writes the speeds into the report. If a worker fails, the failure
// is recorded and the other subjects go on.
//
// `cases` and `workloads` are in the report's order. The caller holds the machine's lock.
void time_all(const core::Sides<Worker>& workers, const std::vector<cases::Case>& cases,
              const std::vector<core::Workload>& workloads, std::chrono::duration<double> budget,
              unsigned seed, core::Report& report, util::Progress& progress,
              analysis::Schedule::Until until = analysis::Schedule::Until::settled,
              CommandTrials* commands = nullptr);

}  // namespace upgate::runners
