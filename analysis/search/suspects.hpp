#pragma once
#include <optional>
#include <vector>

#include "analysis/search/bracket.hpp"
#include "core/report/report.hpp"

// The findings that a bisection follows, and how other versions stand towards them.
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

}  // namespace upgate::analysis
