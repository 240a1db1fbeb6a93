#pragma once
#include "analysis/timing/speedup.hpp"

// What a subject's pairs could have shown, and how many it would take.
namespace upgate::analysis {

// The smallest change that these pairs could have confirmed, as a share. Empty if they are too few
// to confirm any.
[[nodiscard]] std::optional<double> detectable_change(const Evidence& evidence, const Rule& rule);

// True once the estimate is so sharp that only a change at the very threshold is still open.
[[nodiscard]] bool is_sharp(const Evidence& evidence, const Rule& rule);

// How many pairs in all would probably settle it, if the estimate holds. More than it has.
[[nodiscard]] std::size_t pairs_to_settle(const Evidence& evidence, const Rule& rule);

// How many pairs settle a change of this log-ratio, where one pair has this standard deviation.
[[nodiscard]] std::size_t pairs_to_settle(double log_ratio, double deviation, const Rule& rule);

}  // namespace upgate::analysis
