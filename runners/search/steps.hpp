#pragma once
#include <set>
#include <string>
#include <vector>

#include "core/report/search.hpp"
#include "runners/compare/comparison.hpp"

// The comparisons that a search is made of.
namespace upgate::runners {

// A version that cannot move while a search lasts.
struct Point {
  core::Spec spec;    // a branch is replaced by its commit
  std::string label;  // as the user wrote it
  std::string id;     // the commit, or the install's key
  bool is_release = false;

  // All that it is built with, beside its commit.
  [[nodiscard]] std::string recipe() const;
  [[nodiscard]] core::Tried tried(const core::InstallFacts& facts) const;
};

// Fetches packages and resolves refs, so that a mistake in any spec shows before a build starts.
// Throws as installs::resolve does.
[[nodiscard]] std::vector<Point> locate(const std::vector<core::Spec>& specs,
                                        const Comparison& comparison, const installs::Cache& cache,
                                        util::Progress& progress);

// Each report stays in the cache until the search has ended. So the same search, after an
// interruption, takes the same turns at once and goes on from where it was.
class Steps {
 public:
  // `whole` and `points` tell this search from others.
  Steps(const std::string& name, const Comparison& whole, const std::vector<Point>& points,
        const installs::Cache& cache, util::Progress& progress);

  // The report has no policy, API or trace files. The same comparison for another purpose is made
  // on new launches.
  [[nodiscard]] core::Report compare(Comparison comparison, const core::Sides<Point>& ends,
                                     const std::string& purpose);
  // Call it to start anew, and once there is nothing to resume.
  void forget();

  // The git: versions that were compared so far.
  [[nodiscard]] std::size_t builds() const { return built_.size(); }
  [[nodiscard]] bool has_built(const Point& point) const;

 private:
  const installs::Cache& cache_;
  util::Progress& progress_;
  installs::Claim journal_;
  std::set<std::string> built_;
  int count_ = 0;
};

}  // namespace upgate::runners
