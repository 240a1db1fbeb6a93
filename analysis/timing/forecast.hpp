#pragma once
#include "analysis/timing/speedup.hpp"
#include "core/report/calibration.hpp"

// Forecasts: the change that a subject's pairs could have shown, and how many pairs would settle
// it.
namespace upgate::analysis {

// The smallest change that these pairs could have confirmed, as a share. Empty if they are too few
// to confirm any.
[[nodiscard]] std::optional<double> detectable_change(const Moments& log_ratios, const Rule& rule);

// The total number of pairs that would probably settle the subject, if the estimate holds. Always
// more than the subject has.
[[nodiscard]] std::size_t pairs_to_settle(const Moments& log_ratios, const Rule& rule);

// The number of pairs that settles a change of `log_ratio`, if one pair has the standard
// `deviation`.
[[nodiscard]] std::size_t pairs_to_settle(double log_ratio, double deviation, const Rule& rule);

// Fills in the machine's noise and the budget from a comparison of one version with itself. There
// is a row for each workload and named case, and for the typical and the noisiest of the other
// cases. A row needs three pairs.
void describe_noise(core::Calibration& calibration);

}  // namespace upgate::analysis
