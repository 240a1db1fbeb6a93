#pragma once
#include "dashboards/html/links.hpp"
#include "dashboards/html/page.hpp"
#include "dashboards/wording/findings.hpp"

// The cards that show findings.
namespace upgate::dashboards {

// For finding.html.
[[nodiscard]] View finding_view(const Group& group, const core::Outcome& outcome,
                                const Links& links);
// For findings.html: a card for each cause, worst first. Findings that the candidate did not
// introduce are listed separately.
[[nodiscard]] View findings_view(const core::Review& review, const Links& links);

// For symptom.html; null if the symptom has no backtrace, trace or kernel.
[[nodiscard]] View symptom_view(const core::Symptom& symptom);

}  // namespace upgate::dashboards
