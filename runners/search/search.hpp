#pragma once
#include <vector>

#include "core/protocol/job.hpp"
#include "core/report/search.hpp"
#include "runners/compare/comparison.hpp"

// Searches over many versions. Each resumes after an interruption, and throws as `compare` does.
namespace upgate::runners {

struct Search {
  static constexpr util::Seconds usual_step_budget{60};
  static constexpr std::size_t usual_builds = 40, most_bug_reports = 5;

  Comparison comparison;  // its specs are unused, and its budget is for each step
  std::vector<core::Spec> specs;
  bool restarts = false;  // ignore what an interrupted run has found
  // A version that does not exist is skipped. At a terminal, it is better to stop at once.
  bool skips_unknown = false;

  // For `bisect` only.
  std::size_t most_builds = usual_builds;
  bool stops_at_releases = false, builds_all = false, reports_bugs = false;

  // For `recommend` only. The first of `specs` is its baseline.
  std::vector<cases::Case> required;
  bool takes_unreleased = false;
};

// The search that a submission asks for. `comparison` is the submission read as a comparison of its
// first and last version. If those two differ in their patches, options or ACL, that difference
// becomes a step of its own, so that no commit is blamed for it.
[[nodiscard]] Search search_for(const core::Submission& submission, Comparison comparison);

// Makes a search's builds quick, with CMake options that leave out the graph API and the primitives
// that the comparison's cases cannot reach. There are none for a command, which may call anything.
[[nodiscard]] Strings minimal_build_options(const Comparison& comparison);

// Compares each version with the next. If both come from one repository, it then searches the
// releases between them, and then the commits.
[[nodiscard]] core::Bisection bisect(const Search& search, const installs::Cache& cache,
                                     util::Progress& progress);

// Compares each version with the first.
[[nodiscard]] core::Recommendation recommend(const Search& search, const installs::Cache& cache,
                                             util::Progress& progress);

}  // namespace upgate::runners
