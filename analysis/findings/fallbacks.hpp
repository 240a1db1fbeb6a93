#pragma once
#include <optional>

#include "core/report/report.hpp"

// A case falls back when it goes from an optimised implementation to a reference one. The name
// alone proves nothing, since some "ref" implementations call fast kernels: timing must confirm it.
namespace upgate::analysis {

// Such as "ref:any", "ref_int8:any", "bnorm_ref:any", "gemm:ref" and "conv:any+ref:any".
[[nodiscard]] bool is_reference(std::string implementation);

// The side that has a reference implementation where the other has not, if both ran it.
[[nodiscard]] std::optional<core::Which> side_on_reference(const core::Result& result);

// The same for cases of one primitive that make the same change of implementation.
[[nodiscard]] std::string fallback_cause(const core::Result& result);

// Has one case of each such change timed, where none would be: the one that took longest.
void choose_probes(core::Report& report);

// New, or fixed. Empty unless the reference side is the slower one.
[[nodiscard]] std::optional<core::Finding> fallback_of(const core::Result& result);

}  // namespace upgate::analysis
