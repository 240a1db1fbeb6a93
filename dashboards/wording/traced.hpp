#pragma once
#include "dashboards/wording/tables.hpp"

namespace upgate::dashboards {

// How much of a command's change lies inside oneDNN, by problem. The workload must be traced.
[[nodiscard]] Table traced_table(const core::WorkloadResult& workload);

}  // namespace upgate::dashboards
