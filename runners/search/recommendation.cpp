
#include "analysis/search/recommendation.hpp"
#include "runners/search/search.hpp"
#include "runners/search/step_journal.hpp"
#include "util/error.hpp"
#include "util/ranges.hpp"

namespace upgate::runners {

core::Recommendation recommend(const Search& search, const installs::Cache& cache,
                               util::Progress& progress) {
  auto comparison = search.comparison;
  analysis::Demands demands{.takes_unreleased = search.takes_unreleased};
  for (const auto& each : search.required) {
    auto& policy = comparison.policy;
    // A required case is run for its result. So a slowdown of it blocks only when that of a
    // workload's case would, unless the user has also named it with --case.
    if (!util::has(comparison.cases, each.id, &cases::Case::id)) {
      policy.acceptances.push_back({.selector = {.case_id = each.id},
                                    .kind = core::Kind::slower,
                                    .up_to = policy.slower_case_blocks_past,
                                    .reason = "required for its result"});
    }
    comparison.cases.push_back(each);
    demands.required.push_back(each.id);
  }
  std::vector<core::NotTested> skipped;
  const auto revisions =
      locate(search.specs, comparison, cache, progress, search.skips_unknown ? &skipped : nullptr);
  if (revisions.front().label != search.specs.front().text())
    throw util::VersionError(skipped.front().reason);
  StepJournal journal("recommend", comparison, revisions, cache, progress);
  if (search.restarts) journal.forget();
  std::vector<analysis::Offer> offers;
  for (auto revision = revisions.begin() + 1; revision != revisions.end(); ++revision) {
    auto report = journal.compare(comparison, {revisions.front(), *revision}, "");
    offers.push_back({revision->tried(report.installs.candidate), revision->is_release, report});
  }
  journal.forget();
  return analysis::recommend(revisions.front().tried(offers.front().report.installs.baseline),
                             offers, demands, skipped);
}

}  // namespace upgate::runners
