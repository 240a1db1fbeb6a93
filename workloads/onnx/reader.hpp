#pragma once
#include <string>

#include "core/config/config.hpp"
#include "core/workload.hpp"
#include "workloads/input.hpp"

// The reader of ONNX models.
namespace upgate::workloads {

// One inference of the model, fused as frameworks fuse it. Operators without a primitive are
// skipped. Throws InputError, also if `dims` lacks one of the inputs' dynamic dimensions.
[[nodiscard]] core::Workload read_onnx(Input& input, const std::string& file,
                                       const core::DynamicDims& dims);

}  // namespace upgate::workloads
