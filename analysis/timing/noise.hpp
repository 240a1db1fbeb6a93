#pragma once
#include "core/report/calibration.hpp"

// Measures a machine's noise from a comparison of one version with itself.
namespace upgate::analysis {

// Fills in the noise and the budget from the calibration's report. There is a row for each workload
// and named case, and for the typical and the noisiest of the other cases. A row needs three pairs.
void describe_noise(core::Calibration& calibration);

}  // namespace upgate::analysis
