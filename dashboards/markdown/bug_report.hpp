#pragma once
#include <map>
#include <string>

#include "core/report/search.hpp"

namespace upgate::dashboards {

// By name: NAME.md, under the headings of upstream's template, and NAME.cpp if there is a program.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::BugReport& bug,
                                                           const std::string& name);
// Those of "bug-1", "bug-2" and so on.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::Bisection& bisection);

// For a terminal.
[[nodiscard]] std::string summary_text(const core::BugReport& bug);

}  // namespace upgate::dashboards
