#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"

// What a measured report does not show. Its findings play no part here.
namespace upgate::analysis {

// The evidence that is missing for a pass. Each workload and each named case needs its own.
[[nodiscard]] std::vector<core::Doubt> find_doubts(const core::Report& report);

// What a reader of the headline alone would otherwise get wrong. No clause holds a private shape.
[[nodiscard]] std::vector<std::string> find_caveats(const core::Report& report);

}  // namespace upgate::analysis
