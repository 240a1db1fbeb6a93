#pragma once
#include <optional>
#include <vector>

#include "analysis/search/bracket.hpp"
#include "core/report/report.hpp"

// The findings that a bisection follows, and what other comparisons say of them.
namespace upgate::analysis {

struct Suspect {
  core::Finding finding;
  core::Sides<core::Side> sides;
  std::optional<int> threads;  // if it shows only at another count than the report's
  bool is_private = false;
  // Worth builds: it was asked about by name, or it got worse.
  bool is_pursued = false;

  [[nodiscard]] bool is_of_speed() const { return finding.is_of_speed(); }
  // The logarithm of candidate time / baseline time; 0 unless it is of speed.
  [[nodiscard]] double effect() const;
};

// A crash, a wrong result, a hang, lost support, a fallback or a change of speed; new or fixed.
[[nodiscard]] bool can_be_traced(const core::Finding& finding);

[[nodiscard]] std::vector<Suspect> suspects_in(const core::Report& report);

// What the report's candidate is like. Its baseline must be the suspect's.
[[nodiscard]] Reading reading_of(const Suspect& suspect, const core::Report& report);

// The suspect as this report has it; empty if the report does not prove it.
[[nodiscard]] std::optional<Suspect> confirmed_by(const Suspect& suspect,
                                                  const core::Report& report);

}  // namespace upgate::analysis
