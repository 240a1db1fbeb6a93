#pragma once
#include <vector>

#include "runners/worker/launch.hpp"

// Fits the default workloads to the machine.
namespace upgate::runners {

// Whether the workloads include all the defaults.
[[nodiscard]] bool is_default_run(const std::vector<core::Workload>& workloads);

// Among the defaults, a type of the language model runs only where the baseline has kernels for it
// and memory suffices, and `models` is not emulated. Removes the others, and returns why.
[[nodiscard]] std::vector<core::NotTested> drop_unfit_defaults(
    std::vector<core::Workload>& workloads, const Worker& baseline);

// The same for the default models that need a primitive which a side's build leaves out.
[[nodiscard]] std::vector<core::NotTested> drop_unbuilt_defaults(
    std::vector<core::Workload>& workloads, const core::Sides<Worker>& workers);

}  // namespace upgate::runners
