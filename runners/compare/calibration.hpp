#pragma once
#include "core/report/calibration.hpp"
#include "runners/compare/comparison.hpp"

// Measures how well this machine can time.
namespace upgate::runners {

// Times the comparison's baseline against itself for the whole budget, and inspects the machine's
// settings and load.
[[nodiscard]] core::Calibration calibrate(Comparison comparison, const installs::Cache& cache,
                                          util::Progress& progress);

}  // namespace upgate::runners
