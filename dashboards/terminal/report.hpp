#pragma once
#include <string>

#include "core/report/calibration.hpp"
#include "core/report/search.hpp"
#include "core/workload.hpp"

// Text for a terminal or a CI log. Its only control characters are newlines and, with `colour`, the
// escape sequences around the verdict.
namespace upgate::dashboards {

[[nodiscard]] std::string terminal_text(const core::Report& report, bool colour);
[[nodiscard]] std::string terminal_text(const core::Workload& workload);
[[nodiscard]] std::string terminal_text(const core::ApiChanges& api);
[[nodiscard]] std::string terminal_text(const core::Sweep& sweep, bool colour);
[[nodiscard]] std::string terminal_text(const core::Calibration& calibration);
[[nodiscard]] std::string terminal_text(const core::Bisection& bisection, bool colour);
[[nodiscard]] std::string terminal_text(const core::Recommendation& recommendation, bool colour);

// How much of its file a workload replays, what it skips and why, and its notes.
[[nodiscard]] std::string coverage_text(const core::Workload& workload);

// "PASS", "FAIL" or "UNDECIDED".
[[nodiscard]] std::string verdict_text(core::Verdict verdict, bool colour);
// The same with other words, given in the order of core::Verdict.
[[nodiscard]] std::string verdict_text(core::Verdict verdict, bool colour,
                                       std::array<const char*, 3> words);

}  // namespace upgate::dashboards
