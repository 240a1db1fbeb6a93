#pragma once
#include <map>
#include <string>

#include "core/report/review.hpp"
#include "core/report/search.hpp"

// Writes the comments of a pull request, and bug reports for oneDNN's maintainers.
namespace upgate::dashboards {

// GitHub allows 65,536 characters in a comment. This limit counts bytes, and leaves room for a
// marker.
inline constexpr std::size_t longest_markdown = 65'000;

// A judged review as a comment of at most `longest_markdown` bytes. Its reports must be public.
[[nodiscard]] std::string markdown(const core::Review& review);

// One item of a Markdown list for each change that the bisection found.
[[nodiscard]] Strings markdown_entries(const core::Bisection& bisection);

// The short comment that tells subscribers that the verdict has changed from `before`.
[[nodiscard]] std::string markdown_notice(const core::Review& review, const std::string& before);

// The files' contents by name: NAME.md, under the headings of upstream's template, and NAME.cpp if
// there is a program.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::BugReport& bug,
                                                           const std::string& name);
// The files of all the bisection's bug reports, named "bug-1", "bug-2" and so on.
[[nodiscard]] std::map<std::string, std::string> bug_files(const core::Bisection& bisection);

// A short account of the bug report, for a terminal.
[[nodiscard]] std::string summary_text(const core::BugReport& bug);

}  // namespace upgate::dashboards
