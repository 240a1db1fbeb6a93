#pragma once
#include <span>

#include "runners/compare/comparison.hpp"
#include "runners/worker/launch.hpp"

// Creates cases for a CPU that the machine does not have. The workers come from on_cpu().
namespace upgate::runners {

// Creates each case on both sides, and writes the sides into the report, whose first cases these
// are. Cases that are left at the deadline stay as they were. Returns how many were tried.
std::size_t create_all(const core::Sides<Worker>& workers, std::span<const cases::Case> cases,
                       core::Report& report, Clock::time_point deadline, util::Progress& progress);

// All that a comparison does on such a target: it creates its cases and those of `explore`, and
// unless timing is off, it times the creations that seem slower. `cases` are in the report's order.
void compare_dispatch(const Comparison& comparison, const core::Sides<Worker>& workers,
                      std::vector<cases::Case>& cases, core::Report& report,
                      util::Progress& progress);

}  // namespace upgate::runners
