#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"

// Finds the evidence that a measured report lacks. Findings play no part here.
namespace upgate::analysis {

// The evidence that a pass still needs. Each workload and each named case needs its own.
[[nodiscard]] std::vector<core::Doubt> find_doubts(const core::Report& report);

// Facts without which the headline would mislead. No caveat holds a private shape.
[[nodiscard]] std::vector<std::string> find_caveats(const core::Report& report);

}  // namespace upgate::analysis
