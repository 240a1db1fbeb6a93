#pragma once
#include <functional>

#include "dashboards/html/case_list.hpp"
#include "dashboards/wording/findings.hpp"
#include "dashboards/wording/headline.hpp"

// The pages of a review. They hide nothing, so apply core::public_part first for a public page.
namespace upgate::dashboards {

// For heading.html, which every page has: the versions, the verdict and the tabs.
[[nodiscard]] View heading_view(const core::Review& review, const Links& links);
// For summary.html. Its "jobs" are in the order of the outcomes.
[[nodiscard]] View summary_view(const core::Review& review, const Links& links);
// For speeds.html: workloads and named cases, by job. A page without the findings wants the
// `worst_cases` too.
[[nodiscard]] View speeds_view(const core::Review& review, const Links& links,
                               std::size_t worst_cases = 0);
// For tested.html: what was not tested, and what was.
[[nodiscard]] View tested_view(const core::Review& review);

// For findings.html: the outline, in which each cause opens to its details.
[[nodiscard]] View findings_view(const core::Review& review, const Links& links);
// For finding.html and finding_line.html. The group must have its outcome.
[[nodiscard]] View finding_view(const Group& group, const Links& links);
// For symptom.html; null if the symptom has no backtrace, trace or kernel.
[[nodiscard]] View symptom_view(const core::Symptom& symptom);

inline constexpr std::size_t cases_on_a_page = 100;
// For cases.html: one page of the query's cases, and the filter form. Throws as choose_cases does.
[[nodiscard]] View cases_view(const core::Review& review, const Parameters& query,
                              const Links& links);
// For case_row.html.
[[nodiscard]] View case_row(const ListedCase& listed, const Links& links);
// For case.html.
[[nodiscard]] View case_view(const ListedCase& listed, const Links& links);

// For history.html, from the newest entry to the oldest. Each machine has its own chart and table.
[[nodiscard]] View history_view(const std::vector<core::HistoryEntry>& entries, std::size_t page,
                                const core::Series& series, const Links& links);

// The page of a bisection or a recommendation, for search.html. `link_to` returns the URL of one of
// the job's files, or "".
[[nodiscard]] View search_view(const core::Inquiry& inquiry,
                               const std::function<std::string(const std::string&)>& link_to);

// Mail and chat take a file of this size.
inline constexpr std::size_t largest_html_file = 2'900'000;
// All of a review's pages as one document, which needs no network. If that is too large, the cases
// that tell least are left out.
[[nodiscard]] std::string html_file(const core::Review& review);

}  // namespace upgate::dashboards
