#pragma once
#include <optional>
#include <vector>

#include "core/report/report.hpp"

// Findings on what a version costs apart from its steady speed. The caller fills in their case or
// workload.
namespace upgate::analysis {

// A creation or a first run that loses less time is not reported, whatever its ratio.
inline constexpr util::Nanoseconds least_startup_loss = std::chrono::milliseconds(1);

// Memory, creation time and the first run.
[[nodiscard]] std::vector<core::Finding> find_costs(const core::Result& result,
                                                    const core::Thresholds& thresholds);
[[nodiscard]] std::optional<core::Finding> find_size(
    const core::Sides<core::InstallFacts>& installs, const core::Thresholds& thresholds);

// A framework that sizes a buffer by itself breaks when the library wants another size.
[[nodiscard]] std::optional<core::Finding> find_resized_buffer(
    const core::Sides<core::Side>& sides);

}  // namespace upgate::analysis
