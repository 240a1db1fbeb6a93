#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "dashboards/html/page.hpp"

namespace upgate::dashboards {

// The page of a bisection or a recommendation, for search.html. `link_to` returns the URL of one of
// the job's files, or "".
[[nodiscard]] View search_view(const core::Inquiry& inquiry,
                               const std::function<std::string(const std::string&)>& link_to);

}  // namespace upgate::dashboards
