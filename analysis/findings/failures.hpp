#pragma once
#include <optional>
#include <string>

#include "core/report/report.hpp"

// Decides which side a crash, hang, wrong result or refusal belongs to, and which failures share a
// cause.
namespace upgate::analysis {

// A finding with its kind, origin, summary, cause and symptom. Empty if both sides ran correctly,
// or neither side ran. `subject` is the id of a case or a workload.
[[nodiscard]] std::optional<core::Finding> failure_of(const std::string& subject,
                                                      const core::Sides<core::Side>& sides);

// A key that is equal for failures with the same primitive, implementation, symptom and place.
// Finding ids are digests of it, so it must stay the same between releases.
[[nodiscard]] std::string cause_of(const std::string& subject, const core::Failure& failure,
                                   const std::string& implementation);

// How much the sides' failure matters to a reviewer: higher is more, and 0 means no failure.
[[nodiscard]] int gravity_of(const core::Sides<core::Side>& sides);

// The case ran correctly, or its primitive was created and is too large to run on this machine.
[[nodiscard]] bool is_supported(const core::Side& side);

// The case crashed, hung or was wrong on both sides, and the upgrade is not to blame.
[[nodiscard]] bool is_broken_on_both(const core::Result& result);

// "--conv" for a convolution's id.
[[nodiscard]] std::string primitive_of(const std::string& case_id);

}  // namespace upgate::analysis
