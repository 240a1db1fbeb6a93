#include "core/report/review.hpp"

#include <fmt/core.h>

#include "util/ranges.hpp"

namespace upgate::core {

Verdict worst_verdict(const std::vector<Report>& reports) {
  for (const auto worse : {Verdict::fail, Verdict::undecided}) {
    if (util::has(reports, worse, &Report::verdict)) return worse;
  }
  return Verdict::pass;
}

void add_outcomes(Review& review, const Outcome& common, std::vector<Report> reports) {
  for (auto& report : reports) {
    auto& outcome = review.outcomes.emplace_back(common);
    if (reports.size() > 1) outcome.name += fmt::format("/{}/{}", report.isa, report.threads);
    outcome.report = std::move(report);
  }
}

Review review_of(std::vector<Report> reports) {
  const auto& [baseline, candidate] = reports.at(0).installs;
  Review review{.verdict = worst_verdict(reports),
                .subjects = {{"", {baseline.spec, candidate.spec}}}};
  const Outcome common{reports[0].target, reports[0].target};
  add_outcomes(review, common, std::move(reports));
  return review;
}

}  // namespace upgate::core
