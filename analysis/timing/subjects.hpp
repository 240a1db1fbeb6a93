#pragma once
#include <vector>

#include "analysis/timing/schedule.hpp"

namespace upgate::analysis {

// What the schedule needs to know of a traced report: its models and then the cases to time, in
// order.
[[nodiscard]] std::vector<Schedule::Subject> subjects_of(const core::Report& report);

}  // namespace upgate::analysis
