#pragma once
#include <optional>

#include "core/report/report.hpp"

// Finds fallbacks: cases that go from an optimised implementation to a reference implementation.
// Some "ref" implementations call fast kernels, so timing must confirm each fallback.
namespace upgate::analysis {

// Such as "ref:any", "ref_int8:any", "bnorm_ref:any", "gemm:ref" and "conv:any+ref:any".
[[nodiscard]] bool is_reference(std::string implementation);

// The only side that has a reference implementation. Empty unless both sides ran the case.
[[nodiscard]] std::optional<core::Which> side_on_reference(const core::Result& result);

// A key that is equal for cases of one primitive with the same change of implementation.
[[nodiscard]] std::string fallback_cause(const core::Result& result);

// For each fallback cause, marks the longest of its untimed cases to be timed as a probe.
void choose_probes(core::Report& report);

// A new or a fixed fallback. Empty unless the reference side was measured to be slower.
[[nodiscard]] std::optional<core::Finding> fallback_of(const core::Result& result);

}  // namespace upgate::analysis
