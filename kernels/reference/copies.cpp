#include "kernels/reference/family.hpp"

// Primitives that move or add up elements as they are.
namespace upgate::kernels {
namespace {

void add_parts(const cases::Problem& problem, Operands& operands) {
  for (const auto& source : problem.sources) {
    const auto name = "part:" + std::to_string(operands.list.size());
    operands.read(name, Role::source, source,
                  (problem.kind == "sum" ? data_pattern : wide_pattern)(source.type, name));
  }
}

std::vector<const Input*> parts_of(const cases::Problem& problem, const Inputs& inputs) {
  std::vector<const Input*> parts;
  while (parts.size() < problem.sources.size())
    parts.push_back(&inputs["part:" + std::to_string(parts.size())]);
  return parts;
}

Expectations expect_sum(const cases::Problem& problem, const Inputs& inputs) {
  return {{"dst", {[&problem, parts = parts_of(problem, inputs)](const Dims& index) {
             Sum sum;
             for (std::size_t i = 0; i < parts.size(); ++i)
               sum.add(problem.addend_scales[i] * (*parts[i])(index));
             return sum.total();
           }}}};
}

Expectations expect_concat(const cases::Problem& problem, const Inputs& inputs) {
  return {{"dst", {[axis = problem.axis, parts = parts_of(problem, inputs)](Dims index) {
             auto part = parts.begin();
             while (index[axis] >= (*part)->dims()[axis]) index[axis] -= (*part++)->dims()[axis];
             return Estimate{(**part)(index)};
           }}}};
}

Expectations expect_reorder(const cases::Problem& /*problem*/, const Inputs& inputs) {
  return {{"dst",
           {[&source = inputs["src"], &zero = inputs["zero_points:src"],
             &scale = inputs["scales:src"]](const Dims& index) {
             return (Estimate{source(index)} - Estimate{zero(index)}) * Estimate{scale(index)};
           }}}};
}

// It transposes the axis, seen as rows of `group` elements.
Expectations expect_shuffle(const cases::Problem& problem, const Inputs& inputs) {
  const auto size = problem.destination.dims[problem.axis];
  const auto transposed = [&](const Input& input, std::int64_t row) -> Formula {
    return [&input, axis = problem.axis, row, rows = size / row](Dims index) {
      index[axis] = index[axis] % rows * row + index[axis] / rows;
      return Estimate{input(index)};
    };
  };
  return {{"dst", {transposed(inputs["src"], problem.group)}},
          {"diff_src", {transposed(inputs["diff_dst"], size / problem.group)}}};
}

}  // namespace

const Family families::sum{add_parts, expect_sum};
const Family families::concat{add_parts, expect_concat};
const Family families::reorder{add_wide_source, expect_reorder};
const Family families::shuffle{add_wide_source, expect_shuffle};

}  // namespace upgate::kernels
