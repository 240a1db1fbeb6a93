#pragma once
#include <map>

#include "cases/direct_calls.hpp"
#include "kernels/api/era.hpp"

// Runs operations through the graph API, as a framework does: whatever partitions the library
// makes of them, one after the other.
namespace upgate::kernels {

using GraphTensors = std::map<std::string, cases::Tensor>;  // each with its strides

// `between` gives the shape and the usual type of the tensors between operations. The
// implementation is "graph:fused", or else counts the partitions. Throws Unsupported.
era::DirectCall compile_graph(const std::vector<cases::GraphOperation>& operations,
                              const GraphTensors& operands, const cases::Tensor& between);

}  // namespace upgate::kernels
