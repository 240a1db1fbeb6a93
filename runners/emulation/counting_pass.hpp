#pragma once
#include <span>

#include "runners/worker/launch.hpp"
#include "util/progress.hpp"

// Counts instructions under an emulator, in place of the timing pass.
namespace upgate::runners {

// Workers on one thread, whose emulator counts.
struct Counters {
  core::Sides<Worker> workers;
  std::string obstacle;  // why there are none
};

// Counts each case that would be timed, until the budget ends, and adds up each workload whose
// cases are all counted. `cases` are in the report's order.
void count_instructions(const Counters& counters, std::span<const cases::Case> cases,
                        util::Seconds budget, core::Report& report, util::Progress& progress);

}  // namespace upgate::runners
