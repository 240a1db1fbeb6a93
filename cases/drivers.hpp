#pragma once
#include <map>
#include <string>

#include "cases/line.hpp"
#include "cases/shapes.hpp"

// One function for each benchdnn driver. It fills in the problem and returns the descriptor's
// shortest form. Everything here throws InputError.
namespace upgate::cases::drivers {

using Driver = std::string(CaseLine& line, Problem& problem);

Driver convolution, inner_product, matmul;                             // case_layers.cpp
Driver recurrent;                                                      // case_recurrent.cpp
Driver pooling, resampling, softmax, local_response;                   // case_unary.cpp
Driver batch_normalization, group_normalization, layer_normalization;  // the same
Driver eltwise, shuffle, reduction;                                    // the same
Driver binary, prelu, sum, concat, reorder;                            // case_combining.cpp

// What they share.
[[nodiscard]] Tensor tensor(const Dims& dims, const std::string& type, const std::string& tag);
[[nodiscard]] Dims joined(Dims first, const Dims& second);
[[nodiscard]] Dims broadcast(Dims first, const Dims& second);
// The size that an option such as --mb gives; 0 if the descriptor's stands.
[[nodiscard]] int override_of(CaseLine& line, const std::string& key);
[[nodiscard]] Descriptor descriptor_of(CaseLine& line, const Notation& notation);
[[nodiscard]] std::vector<Dims> shapes_of(const CaseLine& line, std::size_t least, std::size_t most,
                                          std::string_view example);
[[nodiscard]] Dims shape_of(const CaseLine& line);
// Returns the choice; the first is the default.
std::string read_direction(CaseLine& line, Problem& problem, std::string_view choices,
                           const std::string& option = "dir");
void read_strides(CaseLine& line, const std::vector<Tensor*>& tensors);
void read_in_place(CaseLine& line, Problem& problem);

// From benchdnn's short name to oneDNN's. Either may be typed.
using Algorithms = std::map<std::string, std::string>;
[[nodiscard]] Algorithms prefixed(const std::string& prefix, std::string_view names);
[[nodiscard]] std::string read_algorithm(CaseLine& line, const Algorithms& library_names,
                                         const std::string& usual);

}  // namespace upgate::cases::drivers
