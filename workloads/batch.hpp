#pragma once
#include <string>

#include "core/workload.hpp"

namespace upgate::workloads {

inline constexpr std::size_t largest_text_file = 16 << 20;

// Reads benchdnn's batch files: options hold until --reset, a comma lists values to combine,
// --batch includes a file, and "*4" at the end of a name counts calls. Naming a primitive resets
// too, so that whole lines stand alone. Before one is named, it is that of the file's folder or
// name. Throws InputError with the file and the line.
[[nodiscard]] core::Workload read_batch(const std::string& text, const std::string& file);

}  // namespace upgate::workloads
