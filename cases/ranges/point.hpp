#pragma once
#include <optional>

#include "cases/case.hpp"
#include "cases/ranges/ranges.hpp"

// Turns a point into a case, and back. These features mean the same for every primitive:
//
//   type, layout, gap               of the source. With "weights", "second" or "destination" in
//                                   front, of that operand, for which "same" follows the source
//   sum, activation, binary post-op, post-op mask, post-op type, post-op order
//                                   together make --attr-post-ops
//
// A layout is "any", "plain", "channels-last", "transposed" (the last two axes), "permuted" (as in
// attention), "reversed", "hwio", "blocked-8" or "blocked-16". A gap lies between "rows", "planes",
// "elements" or "outermost" slices. A backward pass drops the attributes.
namespace upgate::cases {

// Empty if the values make no valid case, or one whose result is not defined.
[[nodiscard]] std::optional<Case> case_of(const Point& point);

// The nearest point. Its case differs if the features cannot say all of this one, such as strides
// that differ between the axes of a window. A feature that plays no part has its plain value.
[[nodiscard]] Point point_of(const Case& described);

// The elements of the operands that the problem names.
[[nodiscard]] double elements_of(const Problem& problem);

}  // namespace upgate::cases
