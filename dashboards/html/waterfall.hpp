#pragma once
#include <optional>

#include "dashboards/html/links.hpp"
#include "dashboards/html/page.hpp"

// Where a workload's time went.
namespace upgate::dashboards {

struct Waterfall {
  // The cases with one change of implementation, or with one that did not change.
  struct Step {
    core::Sides<std::string> implementation;  // empty for the step that stands for many small ones
    util::Nanoseconds added{};
    std::size_t cases = 0;
    std::size_t confirmed = 0;  // of those, how many are faster or slower beyond doubt
  };

  // Here and in each step, the candidate's time is the baseline's over the paired speedup, which is
  // steadier than its own median.
  core::Sides<util::Nanoseconds> time;
  std::vector<Step> steps;  // losses, then gains, the largest first
  // Cases are timed alone, and not all of them, so their steps need not add up to the whole.
  util::Nanoseconds unexplained{};
};

// Empty unless the workload and some of its cases were timed.
[[nodiscard]] std::optional<Waterfall> waterfall_of(const core::Report& report,
                                                    const core::WorkloadResult& workload);

// For time.html: each workload's waterfall, or why it has none, and the implementations that
// changed. Null if there is nothing to say.
[[nodiscard]] View time_view(const core::Review& review, const Links& links);

}  // namespace upgate::dashboards
