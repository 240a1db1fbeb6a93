#pragma once
#include <string>

#include "core/workload.hpp"

// The file of `workload import` and `workload record`: the Contract's workload, one case a line.
namespace upgate::workloads {

inline constexpr std::size_t largest_saved_file = 64 << 20;

// It holds cases, counts, logged times and kernels' names, and no name or path from the model.
[[nodiscard]] std::string saved_text(const core::Workload& workload);

// Also reads what `workload show --json` writes. Throws InputError.
[[nodiscard]] core::Workload read_saved(const std::string& text, const std::string& file);

}  // namespace upgate::workloads
