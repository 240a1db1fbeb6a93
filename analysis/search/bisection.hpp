#pragma once
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "analysis/search/bracket.hpp"
#include "core/report/report.hpp"
#include "core/report/search.hpp"

// Chooses the findings that a bisection follows, and judges the bisection.
namespace upgate::analysis {

struct Suspect {
  core::Finding finding;
  core::Sides<core::Side> sides;
  std::optional<int> threads;  // set if it shows only at another count than the report's
  bool is_private = false;
  // Worth building commits for: the user named the case, or the change is for the worse.
  bool is_pursued = false;

  [[nodiscard]] bool is_of_speed() const { return finding.is_of_speed(); }
  // log(candidate time / baseline time) for a change of speed, and otherwise 0.
  [[nodiscard]] double effect() const;
};

// A crash, a wrong result, a hang, lost support, a fallback or a change of speed; new or fixed.
[[nodiscard]] bool can_be_traced(const core::Finding& finding);

[[nodiscard]] std::vector<Suspect> suspects_in(const core::Report& report);

// Which end the report's candidate behaves like. The report must have the suspect's baseline.
[[nodiscard]] Reading reading_of(const Suspect& suspect, const core::Report& report);

// The suspect, updated from this report. Empty if the report lacks the finding.
[[nodiscard]] std::optional<Suspect> confirmed_by(const Suspect& suspect,
                                                  const core::Report& report);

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
