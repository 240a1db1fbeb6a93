#pragma once
#include "core/protocol/job.hpp"
#include "runners/search/search.hpp"

namespace upgate::runners {

// The search that a submission asks for. `comparison` is what it would be as a comparison of its
// first and last version. Where those two have other patches or another ACL, that change becomes a
// step of its own, so that no commit is blamed for it.
[[nodiscard]] Search search_for(const core::Submission& submission, Comparison comparison);

}  // namespace upgate::runners
