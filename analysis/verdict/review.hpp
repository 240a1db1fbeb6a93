#pragma once
#include "core/report/review.hpp"
#include "util/aliases.hpp"

// Judges a review: several reports, the branch policy's remarks and the reviewers' waivers.
namespace upgate::analysis {

// A reviewer's acceptance of a finding, of all findings with one cause, or of a remark.
struct Waiver {
  std::string id, reason;
  std::string scope;  // the pins or the run that it is for; it lapses when they change
  // When the server read the push that the waiver was given on, in milliseconds. Earlier pushes
  // keep their verdicts.
  std::int64_t since = 0;
};

// The scopes that waivers for this id need: one for each place where the id blocks.
[[nodiscard]] Strings scopes_of(const core::Review& review, const std::string& id);
// The ids of all remarks and findings that block.
[[nodiscard]] Strings blocking_ids(const core::Review& review);

// Applies the waivers and sets the verdict. One failure decides it, even while other jobs run.
void judge(core::Review& review, const std::vector<Waiver>& waivers = {});

}  // namespace upgate::analysis
