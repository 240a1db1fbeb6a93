#pragma once
#include "core/calibration.hpp"
#include "runners/comparison.hpp"

namespace upgate::runners {

// Times the comparison's baseline against itself for the whole budget, and looks at the machine.
[[nodiscard]] core::Calibration calibrate(Comparison comparison, const installs::Cache& cache,
                                          core::Progress& progress);

}  // namespace upgate::runners
