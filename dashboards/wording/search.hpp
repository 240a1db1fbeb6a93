#pragma once
#include <string>

#include "core/report/search.hpp"

// Phrases for the results of searches, which every output shares.
namespace upgate::dashboards {

// "new crash", "fixed fallback" or "slower".
[[nodiscard]] std::string change_title(const core::Transition& change);
// Such as "with commit 0a99e170668d", or "somewhere in 3 commits from v1 to v2".
[[nodiscard]] std::string where_it_changed(const core::Transition& change);
// The commit's short id and its subject.
[[nodiscard]] std::string commit_line(const core::Commit& commit);
// These three are empty if there is nothing to say. The last two end in a newline.
[[nodiscard]] std::string releases_text(const core::Transition& change);
[[nodiscard]] std::string machine_text(const std::string& cpu, const std::string& isa, int threads);
[[nodiscard]] std::string builds_text(const core::Bisection& bisection);

// A heading for each subject. A case's line is too long for that, so cases are numbered.
[[nodiscard]] Strings column_names(const core::Recommendation& recommendation);
// "take it", "would do", "no" or "undecided".
[[nodiscard]] std::string standing_of(const core::Recommendation& recommendation,
                                      std::size_t choice);

}  // namespace upgate::dashboards
