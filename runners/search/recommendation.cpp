#include <algorithm>

#include "analysis/search/recommendation.hpp"
#include "runners/search/search.hpp"
#include "runners/search/steps.hpp"

namespace upgate::runners {

core::Recommendation recommend(const Search& search, const installs::Cache& cache,
                               util::Progress& progress) {
  auto comparison = search.comparison;
  analysis::Demands demands{.takes_unreleased = search.takes_unreleased};
  for (const auto& each : search.required) {
    auto& policy = comparison.policy;
    // It is there for its result, so its speed blocks only as that of a workload's case would.
    if (std::ranges::count(comparison.cases, each.id, &cases::Case::id) == 0) {
      policy.acceptances.push_back({.selector = {.case_id = each.id},
                                    .kind = core::Kind::slower,
                                    .up_to = policy.slower_case_blocks_past,
                                    .reason = "required for its result"});
    }
    comparison.cases.push_back(each);
    demands.required.push_back(each.id);
  }
  const auto points = locate(search.specs, comparison, cache, progress);
  Steps steps("recommend", comparison, points, cache, progress);
  if (search.restarts) steps.forget();
  std::vector<analysis::Offer> offers;
  for (auto point = points.begin() + 1; point != points.end(); ++point) {
    auto report = steps.compare(comparison, {points.front(), *point}, "");
    offers.push_back({point->tried(report.installs.candidate), point->is_release, report});
  }
  steps.forget();
  return analysis::recommend(points.front().tried(offers.front().report.installs.baseline), offers,
                             demands);
}

}  // namespace upgate::runners
