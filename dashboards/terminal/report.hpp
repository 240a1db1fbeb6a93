#pragma once
#include <string>

#include "core/report/calibration.hpp"
#include "core/report/report.hpp"
#include "core/workload.hpp"

// Text for a terminal or a CI log. It holds no control characters but newlines, and with `colour`,
// the escape sequences around the verdict.
namespace upgate::dashboards {

[[nodiscard]] std::string terminal_text(const core::Report& report, bool colour);
[[nodiscard]] std::string terminal_text(const core::Workload& workload);
[[nodiscard]] std::string terminal_text(const core::ApiChanges& api);
[[nodiscard]] std::string terminal_text(const core::Sweep& sweep, bool colour);
[[nodiscard]] std::string terminal_text(const core::Calibration& calibration);

// Empty without any. Unlike the above, it leaves control characters in.
[[nodiscard]] std::string not_tested_section(const std::vector<core::NotTested>& gaps);

// "PASS", "FAIL" or "UNDECIDED".
[[nodiscard]] std::string verdict_text(core::Verdict verdict, bool colour);

}  // namespace upgate::dashboards
