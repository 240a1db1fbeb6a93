#pragma once
#include <string>

#include "core/report/report.hpp"

namespace upgate::dashboards {

// Creation, first run and memory of the workloads and named cases, and the library's size.
[[nodiscard]] std::string costs_section(const core::Report& report);

}  // namespace upgate::dashboards
