#pragma once
#include <map>
#include <set>

#include "analysis/suspects.hpp"
#include "core/search.hpp"

namespace upgate::analysis {

// What the comparisons of each listed version with the next come to.
class ListedSteps {
 public:
  // Both versions must be usable. Returns what changed between them.
  std::vector<Suspect> add_step(const core::Report& report, const core::Sides<std::string>& names);
  // What got worse from the first version to the last, and in no step.
  [[nodiscard]] std::vector<Suspect> unexplained_in(const core::Report& whole) const;
  // Sorts the changes, and adds the machine, the notes and the verdict.
  void conclude(core::Bisection& found) const;

  bool has_lost_end = false;  // the first or the last version is unusable

 private:
  core::Bisection facts_;
  std::size_t steps_ = 0;
  std::set<std::pair<core::Kind, std::string>> worse_;
  std::map<std::string, std::size_t> lasting_;  // in how many steps a named case failed on both
  bool has_run_ = false, is_vague_ = false;
};

}  // namespace upgate::analysis
