#pragma once
#include <functional>

#include "cases/case.hpp"

namespace upgate::analysis {

// Takes the smallest edit that still fails, again and again, until none does. An edit drops an
// option, a post-op or an axis, or lowers a size. It asks about each case once.
[[nodiscard]] cases::Case shrink(cases::Case start,
                                 const std::function<bool(const cases::Case&)>& still_fails);

}  // namespace upgate::analysis
