#pragma once
#include <optional>
#include <vector>

#include "core/sides.hpp"

// How other tools decide that the candidate is slower, from the times of one case.
namespace upgate::benchmarks {

using Samples = core::Sides<std::vector<double>>;

// Two-sided, by the normal approximation with a continuity correction.
[[nodiscard]] double mann_whitney_p(const Samples& samples);
// Welch's test that the candidate takes longer; one-sided.
[[nodiscard]] double welch_p(const Samples& samples);

[[nodiscard]] bool onednn_ci_says_slower(const Samples& samples);
[[nodiscard]] bool compare_py_says_slower(const Samples& samples);
[[nodiscard]] bool asv_says_slower(const Samples& samples);
[[nodiscard]] bool threshold_says_slower(const Samples& samples);
// Empty while the 95 % interval of the difference holds 0.
[[nodiscard]] std::optional<bool> tachometer_says_slower(const Samples& samples);

}  // namespace upgate::benchmarks
