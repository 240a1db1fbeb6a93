#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "dashboards/html/page.hpp"

namespace upgate::dashboards {

// For search.html. `link_to` gives the address of one of its job's files, or nothing.
[[nodiscard]] View search_view(const core::Inquiry& inquiry,
                               const std::function<std::string(const std::string&)>& link_to);

}  // namespace upgate::dashboards
