#pragma once
#include <functional>
#include <string>

#include "core/report/calibration.hpp"
#include "core/report/review.hpp"
#include "core/report/search.hpp"
#include "core/versions/pin.hpp"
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

// `words` are in the order of core::Verdict.
[[nodiscard]] std::string verdict_text(core::Verdict verdict, bool colour,
                                       std::array<const char*, 3> words = {"PASS", "FAIL",
                                                                           "UNDECIDED"});

[[nodiscard]] std::string terminal_text(const core::PinChanges& changes);

// `text_of` returns the text of a report, given the index of its outcome.
[[nodiscard]] std::string terminal_text(const core::Review& review, bool colour,
                                        const std::function<std::string(std::size_t)>& text_of);

// A section with nothing to say is empty. The caller removes its control characters.

// One entry for each cause. New findings, and those on named cases, are given in full. What the
// candidate fixes or shares with the baseline is given in short. Gains in speed are left out.
[[nodiscard]] std::string findings_section(const core::Report& report);
// A line for each workload file, and the kernels that changed under each command.
[[nodiscard]] std::string own_workloads_section(const core::Report& report);
[[nodiscard]] std::string not_tested_section(const std::vector<core::NotTested>& entries);

}  // namespace upgate::dashboards
