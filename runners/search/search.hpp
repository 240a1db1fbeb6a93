#pragma once
#include <vector>

#include "core/report/search.hpp"
#include "runners/compare/comparison.hpp"

// Searches over many versions. Each resumes after an interruption, and throws as `compare` does.
namespace upgate::runners {

struct Search {
  static constexpr util::Seconds usual_step_budget{60};
  static constexpr std::size_t usual_builds = 40, most_bug_reports = 5;

  Comparison comparison;  // without its specs; the budget is that of each step
  std::vector<core::Spec> specs;
  bool restarts = false;  // it ignores what an interrupted run has found

  // Of a bisection.
  std::size_t most_builds = usual_builds;
  bool stops_at_releases = false, builds_all = false, reports_bugs = false;

  // Of a recommendation, whose first spec is the baseline.
  std::vector<cases::Case> required;
  bool takes_unreleased = false;
};

// Compares each version with the next. Where two are of one repository, it searches the releases
// between them, and then the commits.
[[nodiscard]] core::Bisection bisect(const Search& search, const installs::Cache& cache,
                                     util::Progress& progress);

// Compares each version with the first.
[[nodiscard]] core::Recommendation recommend(const Search& search, const installs::Cache& cache,
                                             util::Progress& progress);

}  // namespace upgate::runners
