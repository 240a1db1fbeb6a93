#pragma once
#include <vector>

#include "core/report/search.hpp"
#include "util/aliases.hpp"

// Chooses which of several versions to move to.
namespace upgate::analysis {

// A version, and its judged comparison with the baseline.
struct Offer {
  core::Tried install;
  bool is_release = false;
  core::Report report;
};

struct Demands {
  Strings required;  // ids of named cases that must run correctly
  bool takes_unreleased = false;
};

// Considers the releases that pass and have every required fix. Keeps those that fix the most named
// cases, and picks the newest that is not clearly slower than another. `offers` must not be empty,
// and all reports must have the same workloads and cases.
[[nodiscard]] core::Recommendation recommend(const core::Tried& baseline,
                                             const std::vector<Offer>& offers,
                                             const Demands& demands,
                                             const std::vector<core::NotTested>& skipped = {});

}  // namespace upgate::analysis
