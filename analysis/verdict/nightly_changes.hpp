#pragma once
#include <map>
#include <string>

#include "core/report/review.hpp"
#include "util/aliases.hpp"

// Finds what a nightly comparison shows that the nights before did not.
namespace upgate::analysis {

// What a team has been notified of, for one comparison on one target.
struct NotifiedState {
  struct Blocker {
    std::string kind;     // the stored name of a core::Kind
    std::string subject;  // a case, a workload, or nothing
    bool is_generated = false;
  };
  std::map<std::string, Blocker> blockers;  // by the finding's id
  bool is_blind = false;                    // nothing could be compared
};

// Returns a phrase for each change, and updates `notified`. A finding counts as gone only once a
// measurement shows that, so a noisy night sends no notice.
[[nodiscard]] Strings nightly_changes(const core::Outcome& outcome, NotifiedState& notified);

}  // namespace upgate::analysis
