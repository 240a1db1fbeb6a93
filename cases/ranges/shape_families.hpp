#pragma once
#include "cases/ranges/ranges.hpp"

// The shapes that several primitives share, and the features that go with them. A primitive may
// lack any feature of its family.
namespace upgate::cases::primitives {

// M, K and N, behind some "batch axes". The "first batch" and the "last batch" each have a size and
// a "broadcast". A "bias" has a "bias mask".
[[nodiscard]] ShapeFamily matrices();

// A convolution or a pooling. Its width, height and depth count the window's positions, and its
// channels are those of one group.
[[nodiscard]] ShapeFamily windows();

// A batch of channels with up to three spatial axes, in a descriptor such as "mb2ic8ih4iw4".
[[nodiscard]] ShapeFamily images();

// Sizes such as "2x8x4", perhaps with an "axis", and a "second shape" that keeps some of the axes.
[[nodiscard]] ShapeFamily tensors();
// The same, in two steps, for a primitive that changes the sizes in between.
[[nodiscard]] Dims tensor_sizes(const Point& point);
[[nodiscard]] std::size_t chosen_axis(const Point& point);

inline constexpr std::string_view tensor_ranges = R"(
rank ~ 1..5
batch ~ 1..2048
channels ~ 1..1024
depth ~ 1..8
height ~ 1..128
last axis ~ 1..16384
)";

inline constexpr std::string_view image_ranges = R"(
batch ~ 1..256
channels ~ 1..2048
depth ~ 1..8
height ~ 1..128
width ~ 1..1024
)";

inline constexpr std::string_view window_ranges = R"(
spatial axes ~ 1..3
kernel width ~ 1..512
kernel height ~ 1..15
stride = 1..128
dilation = 0..15
end padding = same more less
)";

inline constexpr std::string_view sum_ranges = "\nsum ~ none sum sum:0.5";

inline constexpr std::string_view post_op_ranges = R"(
activation = none relu gelu_erf tanh swish:1 linear:0.5:2 clip:0:6
binary post-op = none add mul max prelu
post-op mask ~ common per_oc per_tensor 1 3 4 5 12
post-op type ~ f32 s8 u8
post-op order ~ usual reversed
)";

}  // namespace upgate::cases::primitives
