#pragma once
#include <string>

#include "core/report/report.hpp"

// Groups findings by their cause, and gives each group a heading.
namespace upgate::dashboards {

// Findings with one cause. `first` points into the report.
struct Group {
  const core::Finding* first;
  std::size_t cases, findings;
};
// Worst first, without gains in speed.
[[nodiscard]] std::vector<Group> groups_of(const core::Report& report);
// Such as "new crash in kernels, 26 cases".
[[nodiscard]] std::string heading_of(const Group& group);

}  // namespace upgate::dashboards
