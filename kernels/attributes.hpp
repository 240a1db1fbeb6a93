#pragma once
#include "kernels/reference/primitive.hpp"

// Scales, zero points and post-ops: their operands and formulas. attributes.cpp also sets them for
// oneDNN 3.x, so a new attribute is added there, and set or refused in the older eras' adapt().
namespace upgate::kernels {

// `operands` must already hold the destination, which a post-op may change.
void add_attribute_operands(const cases::Problem& problem, Operands& operands);

// The destination after the post-ops and the destination's scale and zero point. Each primitive's
// own formula applies the scales and zero points of its sources and weights.
Expectation with_attributes(const cases::Problem& problem, const Inputs& inputs,
                            Expectation before);

// The name of the operand that the post-op at this index takes.
std::string post_op_operand(const cases::PostOp& post_op, int index);
// The name of the second operand that a select at this index takes.
std::string condition_operand(int index);

Formula selected(const Input& condition, const Formula& if_true, const Formula& if_false);

}  // namespace upgate::kernels
