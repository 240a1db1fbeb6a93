#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// A product of matrices, or of batches of matrices.
namespace upgate::kernels::primitives::matmul {
#ifndef UPGATE_BINDING

// A grouped matmul also gets the row at which each group ends.
void add_operands(const cases::Problem& problem, Operands& operands) {
  add_weighted_operands(problem, operands);
  const auto& rows = problem.group_rows;
  if (rows.empty()) return;
  Pattern ends(rows.begin(), rows.end());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  operands.read("offsets", Role::constant, plain({std::ssize(rows)}, "s32"), ends);
  if (problem.largest_group == 0) return;
  operands.read("hint_max_group_size", Role::constant, plain({1}, "s32"),
                Pattern{static_cast<float>(problem.largest_group)});
  operands.list.back().is_host_scalar = true;
}

const Primitive record{add_operands, expect_matrix_product};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::create(p, dnnl_matmul_primitive_desc_create, p["src"], p["weights"], p["bias"],
                     p["dst"]);
}

#endif
}  // namespace upgate::kernels::primitives::matmul
