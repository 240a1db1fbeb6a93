#pragma once
#include <string>

#include "core/report/calibration.hpp"
#include "core/report/groups.hpp"
#include "core/report/search.hpp"
#include "core/versions/pin.hpp"
#include "core/workload.hpp"

// Text for a terminal or a CI log. Its only control characters are newlines and, with `colour`, the
// escape sequences around the verdict.
namespace upgate::dashboards {

// How much room a report has.
struct Screen {
  bool colour = false;
  bool is_full = false;  // everything is shown, however long
  bool is_kept = false;  // `explain` and `accept` can be used on it
  std::size_t columns = 160, lines = 50;
};

// The verdict and its reason, the workloads, the findings in order of consequence, and what was not
// tested. Lines that are left over go to details.
[[nodiscard]] std::string terminal_text(const core::Review& review, const Screen& screen);
// The workloads, the findings and what was not tested, without the verdict or any details.
[[nodiscard]] std::string screen_body(const core::Review& review, const Screen& screen);
// In full.
[[nodiscard]] std::string terminal_text(const core::Report& report, bool colour);
// All that is known of one cause. The group must be a review's.
[[nodiscard]] std::string terminal_text(const core::Group& group);
[[nodiscard]] std::string terminal_text(const core::Workload& workload);
[[nodiscard]] std::string terminal_text(const core::ApiChanges& api);
[[nodiscard]] std::string terminal_text(const core::Calibration& calibration);
[[nodiscard]] std::string terminal_text(const core::Bisection& bisection, bool colour);
[[nodiscard]] std::string terminal_text(const core::Recommendation& recommendation, bool colour);

// How much of its file a workload replays, what it skips and why, and its notes.
[[nodiscard]] std::string coverage_text(const core::Workload& workload);

// `words` are in the order of core::Verdict.
[[nodiscard]] std::string verdict_text(core::Verdict verdict, bool colour,
                                       std::array<const char*, 3> words = {"PASS", "FAIL",
                                                                           "UNDECIDED"});

[[nodiscard]] std::string terminal_text(const core::PinChanges& changes);

// The command that accepts what blocks in the workloads, or else elsewhere. Empty if nothing
// blocks.
[[nodiscard]] std::string accept_hint(const std::vector<core::Group>& groups);

}  // namespace upgate::dashboards
