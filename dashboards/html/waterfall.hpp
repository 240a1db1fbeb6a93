#pragma once
#include <optional>

#include "dashboards/html/links.hpp"
#include "dashboards/html/page.hpp"

// Where a workload's time went.
namespace upgate::dashboards {

struct Waterfall {
  // The cases that share a baseline implementation and a candidate implementation.
  struct Step {
    core::Sides<std::string> implementation;  // empty for the step that sums up the small steps
    util::Nanoseconds added{};
    std::size_t cases = 0;
    std::size_t confirmed = 0;  // how many of the cases are proven faster or slower
  };

  // Here and in each step, the candidate's time is the baseline's time divided by the paired
  // speedup. That is steadier than the candidate's own median.
  core::Sides<util::Nanoseconds> time;
  std::vector<Step> steps;  // losses, then gains, the largest first
  // The steps of a file need not add up, since its cases are timed alone and some are not timed.
  util::Nanoseconds unexplained{};
};

// Empty unless the workload and some of its cases were timed.
[[nodiscard]] std::optional<Waterfall> waterfall_of(const core::Report& report,
                                                    const core::WorkloadResult& workload);

// For time.html: each workload's waterfall, or why it has none, and the implementations that
// changed. Null if there is nothing to say.
[[nodiscard]] View time_view(const core::Review& review, const Links& links);

}  // namespace upgate::dashboards
