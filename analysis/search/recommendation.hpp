#pragma once
#include <string>
#include <vector>

#include "core/report/search.hpp"

namespace upgate::analysis {

// A version, and its judged comparison with the baseline.
struct Offer {
  core::Tried install;
  bool is_release = false;
  core::Report report;
};

struct Demands {
  std::vector<std::string> required;  // ids of named cases that must be right
  bool takes_unreleased = false;
};

// Of the releases that pass and have every required fix, those that fix the most named cases; of
// those, the newest that is not clearly slower than another. There must be an offer, and all
// reports must have the same workloads and cases.
[[nodiscard]] core::Recommendation recommend(const core::Tried& baseline,
                                             const std::vector<Offer>& offers,
                                             const Demands& demands);

}  // namespace upgate::analysis
