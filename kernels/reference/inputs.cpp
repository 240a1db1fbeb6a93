#include "kernels/reference/inputs.hpp"

namespace upgate::kernels {

Input::Input(Dims dims, Pattern pattern)
    : dims_(std::move(dims)), strides_(dims_.size()), pattern_(std::move(pattern)) {
  std::int64_t count = 1;
  for (auto axis = dims_.size(); axis-- > 0; count *= dims_[axis])
    strides_[axis] = dims_[axis] == 1 ? 0 : count;
  // Looking a value up is several times quicker than dividing for it.
  constexpr std::int64_t most_unrolled = 1 << 20;
  if (count <= most_unrolled) pattern_ = unrolled(pattern_, count);
}

Inputs::Inputs(const cases::Problem& problem) {
  const auto forward = forward_operands(problem);
  const auto add_quantisation = [&](const std::string& kind, const auto& list) {
    for (const auto& given : list) {
      const auto name = kind + given.operand;
      if (const auto* operand = forward.find(name)) {
        inputs_.try_emplace(name, dims_of(problem, given), operand->pattern);
      }
    }
  };
  add_quantisation("scales:", problem.scales);
  add_quantisation("zero_points:", problem.zero_points);
  const auto add = [&](const Operands& operands) {
    for (const auto& operand : operands.list) {
      if (!operand.pattern.empty())
        inputs_.try_emplace(operand.name, operand.tensor.dims, operand.pattern);
    }
  };
  add(forward);
  if (problem.backward()) add(backward_operands(problem));
}

const Input& Inputs::operator[](const std::string& name) const {
  static const Input zeros(0);
  static const Input ones(1);
  const auto found = inputs_.find(name);
  if (found != inputs_.end()) return found->second;
  return name.starts_with("scale") ? ones : zeros;
}

int broadcast_axes(const Dims& part) {
  int mask = 0;
  for (std::size_t axis = 0; axis < part.size(); ++axis) mask |= part[axis] == 1 ? 1 << axis : 0;
  return mask;
}

}  // namespace upgate::kernels
