#pragma once
#include <optional>
#include <string>

#include "core/workload.hpp"

// What a recorded workload's speed means for the program that it was recorded from.
namespace upgate::dashboards {

// A clause; empty unless oneDNN's share of the run was measured.
[[nodiscard]] std::string whole_program_text(const core::WorkloadFacts& facts,
                                             std::optional<double> speedup = std::nullopt);

}  // namespace upgate::dashboards
