#pragma once
#include "kernels/reference/operands.hpp"

// Makes an operand's plain pattern harder, so that a kernel cannot get by with a narrower type.
namespace upgate::kernels {

// Gives f32 inputs full mantissas, unless the case lets the library round them. Also applies the
// case's --data, and gives each caller of a case other values.
void harden(const cases::Problem& problem, Operand& operand);

}  // namespace upgate::kernels
