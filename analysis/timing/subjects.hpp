#pragma once
#include <vector>

#include "analysis/timing/schedule.hpp"

// Decides how workloads and cases share the timing budget.
namespace upgate::analysis {

// The subjects of a traced report: its workloads other than suites, then its cases to time, each in
// the report's order.
[[nodiscard]] std::vector<Schedule::Subject> subjects_of(const core::Report& report);

}  // namespace upgate::analysis
