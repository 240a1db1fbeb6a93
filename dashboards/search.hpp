#pragma once
#include <string>
#include <vector>

#include "core/report/search.hpp"

// The results of searches, for a terminal and for a pull request.
namespace upgate::dashboards {

// As dashboards/terminal/report.hpp promises.
[[nodiscard]] std::string terminal_text(const core::Bisection& bisection, bool colour);
[[nodiscard]] std::string terminal_text(const core::Recommendation& recommendation, bool colour);

// One item of a Markdown list for each change.
[[nodiscard]] std::vector<std::string> markdown_entries(const core::Bisection& bisection);

// "new crash", "fixed fallback" or "slower".
[[nodiscard]] std::string change_title(const core::Transition& change);
// Such as "with commit 0a99e170668d", or "somewhere in 3 commits from v1 to v2".
[[nodiscard]] std::string where_it_changed(const core::Transition& change);
// Its short id and its subject.
[[nodiscard]] std::string commit_line(const core::Commit& commit);
// Each of these three is empty where there is nothing to say. The last two end in a newline.
[[nodiscard]] std::string releases_text(const core::Transition& change);
[[nodiscard]] std::string machine_text(const std::string& cpu, const std::string& isa, int threads);
[[nodiscard]] std::string builds_text(const core::Bisection& bisection);

// One for each subject. A case is too long to head a column, and gets a number.
[[nodiscard]] std::vector<std::string> column_names(const core::Recommendation& recommendation);
// "take it", "would do", "no" or "undecided".
[[nodiscard]] std::string standing_of(const core::Recommendation& recommendation,
                                      std::size_t choice);

}  // namespace upgate::dashboards
