#pragma once
#include <span>
#include <vector>

#include "core/report/result.hpp"

// Works out the times of a pass and of its cases from the times of its layers.
namespace upgate::analysis {

// Both sides' times of each layer, in one run of the pass.
using LayerTimes = std::vector<core::Sides<util::Nanoseconds>>;

// What one pair of launches gave.
struct PassObservation {
  core::Observation whole;               // its time is the sum over the calls of its cases
  std::vector<core::Observation> cases;  // of one call, in the workload's order
};

// Only the quieter half of each layer's runs counts, which leaves out interruptions and the first
// run. `case_of_layer` has every index from 0 to its largest. `runs` must not be empty.
[[nodiscard]] PassObservation observe_pass(std::span<const LayerTimes> runs,
                                           std::span<const int> case_of_layer);

// Divides the workload's time among its uses, so that their gains and losses add up to its change.
// The workload must have its speed, from exactly these pairs.
void apportion(std::span<const PassObservation> pairs, core::WorkloadResult& workload);

}  // namespace upgate::analysis
