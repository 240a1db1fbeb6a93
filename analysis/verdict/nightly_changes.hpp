#pragma once
#include <map>
#include <string>
#include <vector>

#include "core/report/review.hpp"

// What differs between one night's comparison and the nights before.
namespace upgate::analysis {

// What a team has been told of one comparison on one target.
struct NotifiedState {
  struct Blocker {
    std::string kind, subject;  // a case, a workload, or nothing
  };
  std::map<std::string, Blocker> blockers;  // by the finding's id
  bool is_blind = false;                    // nothing could be compared
};

// Returns a phrase for each change, and brings `told` up to date. A finding is gone only once it is
// measured to be, so that a noisy night is no news.
[[nodiscard]] std::vector<std::string> news_in(const core::Outcome& outcome, NotifiedState& told);

}  // namespace upgate::analysis
