#pragma once
#include <functional>

#include "cases/case.hpp"

// Makes a failing case as small as it can be while it still fails.
namespace upgate::analysis {

// Takes the smallest edit that still fails, again and again, until none does. An edit drops an
// option, a post-op or an axis, or lowers a size. `still_fails` is called once for a case.
[[nodiscard]] cases::Case shrink(cases::Case start,
                                 const std::function<bool(const cases::Case&)>& still_fails);

}  // namespace upgate::analysis
