#pragma once
#include <set>
#include <string>
#include <vector>

#include "runners/search/revision.hpp"

// Runs the comparisons that a search is made of, so that the search can resume.
namespace upgate::runners {

// Keeps each step's report in the cache until the search ends. After an interruption, the same
// search reads those reports back, makes the same decisions, and continues where it stopped.
class StepJournal {
 public:
  // `name`, `whole` and `revisions` together identify the search.
  StepJournal(const std::string& name, const Comparison& whole,
              const std::vector<Revision>& revisions, const installs::Cache& cache,
              util::Progress& progress);

  // The report has no policy, API or trace files. A comparison that is repeated with a different
  // `purpose` is not read back, but run on new launches.
  [[nodiscard]] core::Report compare(Comparison comparison, const core::Sides<Revision>& ends,
                                     const std::string& purpose);
  // Deletes the kept reports. Call it to start again, and when the search is complete.
  void forget();

  // How many distinct git: versions have been compared so far.
  [[nodiscard]] std::size_t builds() const { return built_.size(); }
  [[nodiscard]] bool has_built(const Revision& revision) const;

 private:
  const installs::Cache& cache_;
  util::Progress& progress_;
  installs::Claim claim_;
  std::set<std::string> built_;
  int count_ = 0;
};

}  // namespace upgate::runners
