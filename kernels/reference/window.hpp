#pragma once
#include "kernels/reference/inputs.hpp"

// The sliding window of convolutions and pooling. It slides over the "wide" tensor, and each of its
// positions is an element of the "narrow" tensor. Indices start with the batch and the channel.
namespace upgate::kernels {

// Sets the spatial part of `other` to the position that a tap joins to `index`. False where that is
// in the padding, or between two strides.
inline bool follow_tap(const cases::Window& window, const Dims& tap, const Dims& index,
                       bool index_is_narrow, const Dims& other_dims, Dims& other) {
  for (std::size_t axis = 0; axis < tap.size(); ++axis) {
    const auto shift = tap[axis] * (window.dilation[axis] + 1) - window.pad_before[axis];
    const auto at = index[axis + 2];
    const auto stride = window.strides[axis];
    if (!index_is_narrow && (at - shift) % stride != 0) return false;
    const auto there = other[axis + 2] =
        index_is_narrow ? at * stride + shift : (at - shift) / stride;
    if (there < 0 || there >= other_dims[axis + 2]) return false;
  }
  return true;
}

// Calls `visit` with each position that the window joins to `index`, and with the tap's number.
template <class Visit>
void for_each_tap(const cases::Window& window, const Dims& index, bool index_is_narrow,
                  const Dims& other_dims, const Visit& visit) {
  auto other = index;
  std::int64_t number = 0;
  along(window.kernel, window.kernel, all_axes, [&](const Dims& tap) {
    if (follow_tap(window, tap, index, index_is_narrow, other_dims, other))
      visit(static_cast<const Dims&>(other), number);
    ++number;
  });
}

}  // namespace upgate::kernels
