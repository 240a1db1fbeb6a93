#pragma once
#include <string>
#include <vector>

#include "core/config/config.hpp"
#include "core/workload.hpp"

// Finds the workload that a user names.
namespace upgate::workloads {

// Throws InputError if a declared workload has a built-in workload's name.
void check_names(const std::vector<core::Declaration>& declared);

// Whether a private [[workload]] has this name, or this file under any of its paths.
[[nodiscard]] bool is_declared_private(const std::string& typed,
                                       const std::vector<core::Declaration>& declared);

// What --workload means: a built-in workload, else a declared one, else a file. `dims` override
// those of a declaration. Throws InputError with the valid choices.
[[nodiscard]] core::Workload choose(const std::string& typed,
                                    const std::vector<core::Declaration>& declared,
                                    const core::DynamicDims& dims);

// The built-in defaults, and then all declared workloads.
[[nodiscard]] Strings default_names(const std::vector<core::Declaration>& declared);

}  // namespace upgate::workloads
