#pragma once
#include <map>
#include <string>

#include "core/report/search.hpp"

// Writes bug reports for oneDNN's maintainers.
namespace upgate::dashboards {

// The files' contents by name: NAME.md, under the headings of upstream's template, and NAME.cpp if
// there is a program.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::BugReport& bug,
                                                           const std::string& name);
// The files of all the bisection's bug reports, named "bug-1", "bug-2" and so on.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::Bisection& bisection);

// A short account of the bug report, for a terminal.
[[nodiscard]] std::string summary_text(const core::BugReport& bug);

}  // namespace upgate::dashboards
