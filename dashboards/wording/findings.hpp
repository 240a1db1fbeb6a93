#pragma once
#include "core/report/groups.hpp"

// The words for a group of findings, which every output shares.
namespace upgate::dashboards {

using core::Group;

// A summary may go on with a compiler's errors, or with advice.
[[nodiscard]] std::string first_line(const std::string& text);

// "crash", "accepted: crash" or "fixed crash".
[[nodiscard]] std::string label_of(const Group& group);
// "5.9×", or "26 cases" for a failure. Empty for a single failure.
[[nodiscard]] std::string size_of(const Group& group);
// One line on where it shows: the workload and layer, or the trigger, with the kernel. The group
// must be a review's.
[[nodiscard]] std::string place_of(const Group& group);
// Such as "new crash in kernels, 26 cases".
[[nodiscard]] std::string heading_of(const Group& group);
// "blocks", "does not block" or "accepted: REASON".
[[nodiscard]] std::string effect_of(const Group& group);

// A sentence each for the triggers, the user's workloads, the networks and the other CPUs.
[[nodiscard]] Strings reach_lines(const Group& group);

// "3, 5–9".
[[nodiscard]] std::string numbers_text(std::span<const Group> groups);

}  // namespace upgate::dashboards
