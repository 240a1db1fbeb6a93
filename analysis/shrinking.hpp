#pragma once
#include <functional>
#include <vector>

#include "core/case.hpp"

namespace upgate::analysis {

// Valid cases one edit away that are smaller, the smallest first. An edit drops an option, a
// post-op or an axis, or lowers a size.
[[nodiscard]] std::vector<core::Case> smaller_cases(const core::Case& start);

// Takes the first edit that still fails, again and again, until none does. It asks about each case
// once.
[[nodiscard]] core::Case shrink(core::Case start,
                                const std::function<bool(const core::Case&)>& still_fails);

}  // namespace upgate::analysis
