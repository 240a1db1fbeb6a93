#pragma once
#include "core/report/calibration.hpp"
#include "runners/compare/comparison.hpp"

namespace upgate::runners {

// Times the comparison's baseline against itself for the whole budget, and looks at the machine.
[[nodiscard]] core::Calibration calibrate(Comparison comparison, const installs::Cache& cache,
                                          util::Progress& progress);

}  // namespace upgate::runners
