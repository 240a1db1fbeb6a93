#pragma once
#include <map>
#include <string>

#include "kernels/reference/operands.hpp"

// The values that formulas read, and loops over their indices.
namespace upgate::kernels {

using cases::Dims;

// What an operand held before the primitive ran. It is never read from the library's memory.
class Input {
 public:
  // The same value at every index.
  explicit Input(float value = 0) : pattern_{value} {}
  // `groups` is empty, or says how many indices share an element along each axis.
  Input(Dims dims, Pattern pattern, Dims groups = {});

  // A dimension of size 1 is broadcast.
  [[nodiscard]] std::int64_t offset(const Dims& index) const {
    if (groups_.empty())
      return std::inner_product(strides_.begin(), strides_.end(), index.begin(), std::int64_t{});
    std::int64_t sum = 0;
    for (std::size_t axis = 0; axis < groups_.size(); ++axis)
      sum += index[axis] / groups_[axis] * strides_[axis];
    return sum;
  }
  [[nodiscard]] double operator[](std::int64_t offset) const {
    const auto at = static_cast<std::size_t>(offset);
    return pattern_[at < pattern_.size() ? at : at % pattern_.size()];
  }
  [[nodiscard]] double operator()(const Dims& index) const { return (*this)[offset(index)]; }
  [[nodiscard]] const Dims& dims() const { return dims_; }
  [[nodiscard]] std::int64_t stride(std::size_t axis) const {
    return axis < strides_.size() ? strides_[axis] : 0;
  }
  // How many indices in a row share an element along the axis; 0 if all do.
  [[nodiscard]] std::int64_t run_length(std::size_t axis) const {
    return stride(axis) == 0 ? 0 : groups_.empty() ? 1 : groups_[axis];
  }

 private:
  Dims dims_, strides_, groups_;
  Pattern pattern_;
};

// The inputs of a problem's forward and backward pass. Scales and zero points have the rank of the
// tensor that they apply to.
class Inputs {
 public:
  explicit Inputs(const cases::Problem& problem);

  [[nodiscard]] bool has(const std::string& name) const { return inputs_.contains(name); }
  // All ones for a scale that the problem lacks, and all zeros for anything else.
  [[nodiscard]] const Input& operator[](const std::string& name) const;

 private:
  std::map<std::string, Input> inputs_;
};

// Calls `visit` with the index at each position along the axes in `mask`, the last axis fastest.
template <class Visit>
void along(Dims index, const Dims& dims, int mask, const Visit& visit) {
  const auto moves = [mask](std::size_t axis) { return (mask & (1 << axis)) != 0; };
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (moves(axis)) index[axis] = 0;
  }
  for (auto axis = dims.size() + 1; axis > 0;) {
    visit(static_cast<const Dims&>(index));
    for (axis = dims.size(); axis > 0; --axis) {
      if (!moves(axis - 1)) continue;
      if (++index[axis - 1] < dims[axis - 1]) break;
      index[axis - 1] = 0;
    }
  }
}

// Convert between an index and its position in logical order.
std::int64_t position_of(const Dims& index, const Dims& dims);
Dims index_at(std::int64_t position, const Dims& dims);

inline constexpr int all_axes = -1;
// The axes on which `part` has size 1.
int broadcast_axes(const Dims& part);

}  // namespace upgate::kernels
