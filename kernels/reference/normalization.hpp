#pragma once
#include "kernels/reference/primitive.hpp"

// Batch, layer and group normalisation differ only in which elements share their statistics.
namespace upgate::kernels {

struct Grouping {
  Dims dims;     // the tensor's; an axis may be split in two
  int shared;    // the axes along which the statistics are taken
  int channels;  // the axes along which the scale and the shift vary
};

void add_normalization_operands(const cases::Problem& problem, const Grouping& grouping,
                                Operands& operands);
Expectations expect_normalization(const cases::Problem& problem, const Grouping& grouping,
                                  const Inputs& inputs);

template <Grouping (*grouping_of)(const cases::Problem&)>
constexpr Primitive normalization_record{
    [](auto& problem, auto& operands) {
      add_normalization_operands(problem, grouping_of(problem), operands);
    },
    [](auto& problem, auto& inputs) {
      return expect_normalization(problem, grouping_of(problem), inputs);
    },
    [](auto& /*problem*/, auto& name) { return name != "dst" && name != "src1"; }};

}  // namespace upgate::kernels
