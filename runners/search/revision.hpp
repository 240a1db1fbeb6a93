#pragma once
#include <string>
#include <vector>

#include "core/report/search.hpp"
#include "runners/compare/comparison.hpp"

// Resolves the specs of a search to fixed versions.
namespace upgate::runners {

// A version that is resolved, and so stays the same even if its branch moves during the search.
struct Revision {
  core::Spec spec;    // a branch is replaced by its commit
  std::string label;  // as the user wrote it
  std::string id;     // the commit, or the install's key
  bool is_release = false;

  // The CMake options, ACL and patch digests: everything but the commit that decides the build.
  [[nodiscard]] std::string recipe() const;
  [[nodiscard]] core::Tried tried(const core::InstallFacts& facts) const;
};

// Fetches packages and resolves refs, so that a mistake in any spec shows before a build starts.
// Throws as installs::resolve does. With `skipped`, a spec that names no version goes there, as
// long as two others remain.
[[nodiscard]] std::vector<Revision> locate(const std::vector<core::Spec>& specs,
                                           const Comparison& comparison,
                                           const installs::Cache& cache, util::Progress& progress,
                                           std::vector<core::NotTested>* skipped = nullptr);

}  // namespace upgate::runners
