#pragma once
#include "core/report/review.hpp"

namespace upgate::analysis {

// A reviewer's word that a finding, all findings of a cause, or a remark may pass.
struct Waiver {
  std::string id, reason;
  std::string scope;  // it lapses with the pins or the run that it was given for
  // When the push that it was given on was read, in milliseconds. Earlier pushes keep their
  // verdicts.
  std::int64_t since = 0;
};

// What a waiver for this id would have as its scope, once for each place where it blocks.
[[nodiscard]] std::vector<std::string> scopes_of(const core::Review& review, const std::string& id);
// Those that block.
[[nodiscard]] std::vector<std::string> blocking_ids(const core::Review& review);

// Applies the waivers, and gives the verdict. A failure needs no other job to have ended.
void judge(core::Review& review, const std::vector<Waiver>& waivers = {});

}  // namespace upgate::analysis
