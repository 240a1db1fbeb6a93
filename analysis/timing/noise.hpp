#pragma once
#include "core/report/calibration.hpp"

namespace upgate::analysis {

// Fills in the noise and the budget from the calibration's report: a row for each workload and
// named case, and for the typical and the noisiest of the other cases. It takes three pairs.
void describe_noise(core::Calibration& calibration);

}  // namespace upgate::analysis
