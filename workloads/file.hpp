#pragma once
#include <string>

#include "core/config/config.hpp"
#include "core/workload.hpp"

// Reads a workload from a file of any kind.
namespace upgate::workloads {

// Reads a verbose log, a file of benchdnn lines, an ONNX model or a saved workload, telling them
// apart by what they hold. "-" is the standard input. All of the calls may be skipped. Throws
// InputError if the file has no calls at all, or cannot be read.
[[nodiscard]] core::Workload read_file(const std::string& file, const core::DynamicDims& dims = {});

}  // namespace upgate::workloads
