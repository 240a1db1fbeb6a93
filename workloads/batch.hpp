#pragma once
#include <string>

#include "core/workload.hpp"

// The reader of benchdnn's batch files.
namespace upgate::workloads {

inline constexpr std::size_t largest_text_file = 16 << 20;

// Options hold until --reset, a comma lists values to combine, --batch includes a file, and "*4" at
// the end of a name counts calls. Naming a primitive also resets the options, so that whole lines
// stand alone. Until a line names a primitive, the file's folder or name gives it. Throws
// InputError with the file and the line.
[[nodiscard]] core::Workload read_batch(const std::string& text, const std::string& file);

}  // namespace upgate::workloads
