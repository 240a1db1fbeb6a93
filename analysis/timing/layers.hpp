#pragma once
#include <span>
#include <vector>

#include "core/report/result.hpp"

// Works out the times of a pass and of its cases from the times of its layers.
namespace upgate::analysis {

// Both sides' times of one layer, in one run of the pass.
struct LayerTime {
  core::Sides<util::Nanoseconds> time;
  bool descheduled = false;  // a thread of either side lost its CPU
};
using LayerTimes = std::vector<LayerTime>;

// What one pair of launches gave.
struct PassObservation {
  core::Observation whole;               // its time is the sum over the calls of its cases
  std::vector<core::Observation> cases;  // of one call, in the workload's order
};

// A layer's slowest quarter of runs does not count, nor do runs in which a thread lost its CPU.
// `case_of_layer` has every index from 0 to its largest. There must be two runs or more.
[[nodiscard]] PassObservation observe_pass(std::span<const LayerTimes> runs,
                                           std::span<const int> case_of_layer);

// Divides the workload's time among its uses, so that their gains and losses add up to its change.
// The workload must have its speed, from exactly these pairs.
void apportion(std::span<const PassObservation> pairs, core::WorkloadResult& workload);

}  // namespace upgate::analysis
