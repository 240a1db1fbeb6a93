// The top of a review's page, and the order of its parts.
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/html/waterfall.hpp"
#include "dashboards/wording/headline.hpp"
#include "dashboards/wording/tables.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// The only job, if it alone decides the verdict; else null. The page then leaves out its name.
const core::Outcome* only_outcome(const core::Review& review) {
  const bool is_alone = review.outcomes.size() == 1 && review.problem.empty() &&
                        review.outcomes[0].verdict() == review.verdict;
  return is_alone && review.remarks.empty() ? review.outcomes.data() : nullptr;
}

std::string result_text(const core::Outcome& outcome) {
  return outcome.verdict() ? headline(outcome) : "no verdict yet";
}

View remarks_view(const core::Review& review) {
  auto remarks = View::array();
  for (const auto& remark : review.remarks) {
    const Badge effect{remark.accepted.empty() ? effect_of(remark) : "accepted",
                       remark.verdict == Verdict::fail ? Tone::bad : Tone::unsure};
    remarks.push_back({{"id", remark.id},
                       {"tone", tone_name(effect.tone)},
                       {"effect", effect.view()},
                       {"accepted", remark.accepted},
                       {"summary", remark.summary},
                       {"lines", util::join(remark.details, "\n")}});
  }
  return remarks;
}

View tables_view(const core::Review& review) {
  auto views = View::array();
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& [title, caption, alignment, rows] : tables_of(report)) {
      View view{{"heading", title}, {"caption", caption}, {"job", outcome.name}};
      for (const auto& row : rows) {
        View cells;
        for (const auto& text : row)
          cells.push_back({{"text", text}, {"is_number", alignment[cells.size()] == 'r'}});
        view[&row == rows.data() ? "head" : "rows"].push_back({{"cells", cells}});
      }
      views.push_back(std::move(view));
    }
  }
  return views;
}

}  // namespace

View heading_view(const core::Review& review, const Links& links) {
  auto subjects = View::array();
  for (const auto& [file, versions] : review.subjects)
    subjects.push_back(
        {{"file", file}, {"baseline", versions.baseline}, {"candidate", versions.candidate}});
  std::size_t cases = 0;
  for (const auto& [outcome, report] : core::reported(review.outcomes))
    cases += report.cases.size();
  const auto verdict = badge_of(review.verdict);
  const auto versions =
      review.subjects.empty() ? core::Sides<std::string>() : review.subjects[0].versions;
  return {{"title", review.subjects.empty()
                        ? verdict.text
                        : verdict.text + ": " + versions.baseline + " → " + versions.candidate},
          {"subjects", subjects},
          {"verdict", verdict.view()},
          {"has_many_jobs", review.outcomes.size() > 1},
          {"summary_link", links.summary()},
          {"all_cases_link", links.cases()},
          {"case_count", util::count_text(cases)}};
}

View summary_view(const core::Review& review, const Links& links) {
  const auto* only = only_outcome(review);
  View view{{"headline", only != nullptr ? result_text(*only) : headline(review)},
            {"scope", only != nullptr && only->report ? only->report->scope : ""},
            {"jobs", View::array()},
            {"shows_jobs", only != nullptr ? !only->verdict() : !review.outcomes.empty()},
            {"has_reports", !core::reported(review.outcomes).empty()},
            {"remarks", remarks_view(review)},
            {"has_remarks", !review.remarks.empty()},
            {"speeds", speeds_view(review, links)},
            {"time", time_view(review, links)},
            {"findings", findings_view(review, links)},
            {"tables", tables_view(review)},
            {"tested", tested_view(review)}};
  for (const auto& outcome : review.outcomes) {
    const auto& report = outcome.report;
    view["jobs"].push_back({{"name", outcome.name},
                            {"state", badge_of(outcome.verdict()).view()},
                            {"result", result_text(outcome)},
                            {"scope", report ? report->scope : ""}});
  }
  return view;
}

}  // namespace upgate::dashboards
