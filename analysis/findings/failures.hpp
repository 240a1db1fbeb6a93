#pragma once
#include <optional>
#include <string>

#include "core/report/report.hpp"

// Crashes, hangs, wrong results and refusals: whose they are, and which belong together.
namespace upgate::analysis {

// With its kind, origin, summary, cause and symptom. Empty if both sides ran it, or neither does.
// `subject` is the id of a case or a workload.
[[nodiscard]] std::optional<core::Finding> failure_of(const std::string& subject,
                                                      const core::Sides<core::Side>& sides);

// The same for failures of one primitive and implementation, with one symptom in one place.
[[nodiscard]] std::string cause_of(const std::string& subject, const core::Failure& failure,
                                   const std::string& implementation);

// Higher where a reviewer would rather hear of it; 0 if nothing failed.
[[nodiscard]] int gravity_of(const core::Sides<core::Side>& sides);

// It ran right; or it is too large for the machine, and was created.
[[nodiscard]] bool is_supported(const core::Side& side);

// It crashed, hung or was wrong on each side, and the upgrade is not to blame.
[[nodiscard]] bool is_broken_on_both(const core::Result& result);

// "--conv" for a convolution's id.
[[nodiscard]] std::string primitive_of(const std::string& case_id);

}  // namespace upgate::analysis
