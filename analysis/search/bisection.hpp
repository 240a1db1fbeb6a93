#pragma once
#include <map>
#include <set>

#include "analysis/search/suspects.hpp"
#include "core/report/search.hpp"

namespace upgate::analysis {

// What the comparisons of each listed version with the next come to.
class ListedSteps {
 public:
  // Both versions must be usable. Returns what changed between them.
  std::vector<Suspect> add_step(const core::Report& report, const core::Sides<std::string>& names);
  // Takes the first version's comparison with the last. Returns what got worse, and in no step.
  std::vector<Suspect> add_whole(const core::Report& whole, const core::Sides<std::string>& names);
  // Sorts the changes, and adds the machine, the notes and the verdict.
  void conclude(core::Bisection& found) const;

  bool has_lost_end = false;  // the first or the last version is unusable

 private:
  void add_doubts(const core::Report& report, const core::Sides<std::string>& names);
  // Why a change may have been missed; empty if none can have been.
  [[nodiscard]] std::string doubt() const;

  core::Bisection facts_;
  std::size_t steps_ = 0;
  std::set<std::pair<core::Kind, std::string>> worse_;
  std::map<std::string, std::size_t> lasting_;  // in how many steps a named case failed on both
  std::map<std::string, std::size_t> refused_;  // in how many neither version had it
  std::map<std::string, std::size_t> caveats_;  // how many steps had each
  std::vector<std::string> doubts_;
};

}  // namespace upgate::analysis
