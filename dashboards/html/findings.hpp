#pragma once
#include "dashboards/html/links.hpp"
#include "dashboards/html/page.hpp"
#include "dashboards/wording/findings.hpp"

namespace upgate::dashboards {

// For finding.html.
[[nodiscard]] View finding_view(const Group& group, const core::Outcome& outcome,
                                const Links& links);
// For findings.html: one for each cause, worst first, with what the candidate did not bring apart.
[[nodiscard]] View findings_view(const core::Review& review, const Links& links);

// For symptom.html; null if it says no more than a summary does.
[[nodiscard]] View symptom_view(const core::Symptom& symptom);

}  // namespace upgate::dashboards
