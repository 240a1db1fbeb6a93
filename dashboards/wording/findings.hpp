#pragma once
#include <string>

#include "core/report/report.hpp"

namespace upgate::dashboards {

// Findings with one cause. It points into the report.
struct Group {
  const core::Finding* first;
  std::size_t cases, findings;
};
// Worst first, without gains in speed.
[[nodiscard]] std::vector<Group> groups_of(const core::Report& report);
// Such as "new crash in kernels, 26 cases".
[[nodiscard]] std::string heading_of(const Group& group);

// One entry for each cause: in full what the candidate brings and what was asked for by name, and
// in short what it fixes or shares with the baseline. Gains in speed are left to the tables.
[[nodiscard]] std::string findings_section(const core::Report& report);

}  // namespace upgate::dashboards
