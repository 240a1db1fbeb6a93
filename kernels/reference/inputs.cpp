#include "kernels/reference/inputs.hpp"

namespace upgate::kernels {

Input::Input(Dims dims, Pattern pattern, Dims groups)
    : dims_(std::move(dims)),
      strides_(dims_.size()),
      groups_(std::move(groups)),
      pattern_(std::move(pattern)) {
  std::int64_t count = 1;
  for (auto axis = dims_.size(); axis-- > 0; count *= dims_[axis])
    strides_[axis] = dims_[axis] == 1 ? 0 : count;
  // A plain look-up is several times faster than taking the offset modulo the length.
  constexpr std::int64_t most_unrolled = 1 << 20;
  if (count <= most_unrolled) pattern_ = unrolled(pattern_, count);
}

Inputs::Inputs(const cases::Problem& problem) {
  const auto add = [&](const Operands& operands) {
    for (const auto& operand : operands.list) {
      if (operand.pattern.empty()) continue;
      const auto& dims =
          operand.broadcast_dims.empty() ? operand.tensor.dims : operand.broadcast_dims;
      inputs_.try_emplace(operand.name, dims, operand.pattern, operand.groups);
    }
  };
  add(forward_operands(problem));
  if (problem.backward()) add(backward_operands(problem));
}

const Input& Inputs::operator[](const std::string& name) const {
  static const Input zeros(0);
  static const Input ones(1);
  const auto found = inputs_.find(name);
  if (found != inputs_.end()) return found->second;
  return name.starts_with("scale") ? ones : zeros;
}

std::int64_t position_of(const Dims& index, const Dims& dims) {
  std::int64_t position = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis)
    position = position * dims[axis] + index[axis];
  return position;
}

Dims index_at(std::int64_t position, const Dims& dims) {
  Dims index(dims.size());
  for (auto axis = dims.size(); axis-- > 0; position /= dims[axis])
    index[axis] = position % dims[axis];
  return index;
}

int broadcast_axes(const Dims& part) {
  int mask = 0;
  for (std::size_t axis = 0; axis < part.size(); ++axis) mask |= part[axis] == 1 ? 1 << axis : 0;
  return mask;
}

}  // namespace upgate::kernels
