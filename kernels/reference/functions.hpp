#pragma once
#include <functional>
#include <string>
#include <string_view>

#include "kernels/reference/estimate.hpp"

// The functions of single elements, which primitives and post-ops share. Each is found by the name
// of its algorithm, such as "eltwise_relu" or "binary_add".
namespace upgate::kernels {

// Ends the names of the eltwise algorithms whose backward pass reads the destination.
inline constexpr std::string_view from_destination = "_use_dst_for_bwd";

using Curve = double (*)(double x, double alpha, double beta);

Curve curve_named(std::string name);
// The same curve, with the error that the library may make.
std::function<Estimate(Estimate)> eltwise_function(const std::string& name, double alpha,
                                                   double beta);
std::function<Estimate(Estimate, Estimate)> binary_function(const std::string& name);
Estimate exponential(Estimate x);
// A PReLU.
Estimate rectified(Estimate x, Estimate slope);

}  // namespace upgate::kernels
