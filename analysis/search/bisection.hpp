#pragma once
#include <map>
#include <set>

#include "analysis/search/suspects.hpp"
#include "core/report/search.hpp"

// Judges a bisection.
namespace upgate::analysis {

// Collects the comparisons of each listed version with the next. Each comparison is a step.
class ListedSteps {
 public:
  // Both versions must be usable. Returns what changed between them.
  std::vector<Suspect> add_step(const core::Report& report, const core::Sides<std::string>& names);
  // Takes the comparison of the first version with the last. Returns what got worse overall, but in
  // no single step.
  std::vector<Suspect> add_whole(const core::Report& whole, const core::Sides<std::string>& names);
  // Sorts the changes, and adds the machine, the notes and the verdict.
  void conclude(core::Bisection& found) const;

  bool has_lost_end = false;  // the first or the last version is unusable

 private:
  void add_doubts(const core::Report& report, const core::Sides<std::string>& names);
  // The main reason that a change may have been missed; empty if there is no such reason.
  [[nodiscard]] std::optional<core::Doubt> main_doubt() const;

  core::Bisection facts_;
  std::size_t steps_ = 0;
  std::set<std::pair<core::Kind, std::string>> worse_;
  // By named case: steps in which both sides were broken.
  std::map<std::string, std::size_t> lasting_;
  std::map<std::string, std::size_t> refused_;  // by named case: steps in which both sides refused
  std::map<std::string, std::size_t> caveats_;  // by caveat: steps that had it
  std::vector<core::Doubt> doubts_;
};

}  // namespace upgate::analysis
