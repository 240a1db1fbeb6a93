#pragma once
#include "cases/families/common.hpp"

// What the primitives that multiply by weights share: conv, deconv, ip and matmul.
namespace upgate::cases::primitives {

// Reads --dt and the three layouts.
void read_weighted(CaseLine& line, Problem& problem, const Dims& source, const Dims& weights,
                   const Dims& destination);
// The type of a matrix product's bias, or "undef".
[[nodiscard]] std::string read_matrix_bias(CaseLine& line);
// Reads MxK:KxN.
[[nodiscard]] std::vector<Dims> matrices_of(const CaseLine& line);
// Also reads the direction and the bias.
void read_layer(CaseLine& line, Problem& problem, const Descriptor& shape, const Dims& weights);
// Also reads the algorithm, which may be "wino" too. Returns the descriptor's shortest form.
std::string parse_convolution(CaseLine& line, Problem& problem, std::string_view algorithm_names);

// These three write, from a log, the options that the three above read.
void add_weighted(LineWriter& line);
void add_layer(LineWriter& line);
void add_convolution(LineWriter& line);

[[nodiscard]] Signature convolution_signature();

// The sets that their tables in the kernel suite share.
inline constexpr std::string_view weighted_sets = R"(
# Channels on both sides of a vector's width, and counts that need padding.
set ic = 1 | 2 | 3 | 4 | 7 | 8 | 16 | 17 | 19 | 32 | 35
set oc = 1 | 3 | 4 | 8 | 15 | 16 | 17 | 32 | 33 | 48 | 65
set mb = 1 | 1 | 2 | 3
set dense = mb{mb}ic{ic}oc{oc}
set c = 2 | 3 | 8 | 16 | 17 | 24 | 35
set grouped = g{c}mb{mb}ic{c}oc{c} | g2mb{mb}ic{4|6|16|32}oc{2|8|18|32} | g3mb{mb}ic{3|12|24}oc{6|15|48}
  | g4mb{mb}ic{4|16}oc{8|16|64}
set channels = {dense} | {dense} | {grouped}
set plain = --stag=axb --dtag=axb | --stag=axb --dtag=axb | --stag=abx --dtag=abx
set layout = --stag=any | {plain} | {plain} | --stag=abx --wtag=abx --dtag=abx | --stag={abx|axb} --dtag={axb|any}
set half = bf16 | bf16:bf16:f32 | f16
set int8 = {u8|u8|s8}:s8:{f32|s32|s8|u8|u8|bf16}
set curve = relu | relu:0.25 | tanh | elu:0.5 | square | abs | linear:0.5:2 | logistic | exp | soft_relu:1
  | gelu_tanh | gelu_erf | swish:1 | clip:0:6 | clip_v2:-1:1 | mish | round | hardswish:0.16666667:0.5
  | hardsigmoid:0.25:0.5 | pow:2:2 | abs+sqrt | square+linear:1:1+log
set operand = {add|mul|sub|div|max|min|ge|lt}:{f32|f32|f32|s8}:{common|per_oc|per_oc|per_tensor}
set fused = sum | sum:0.5+relu | relu+sum | {curve} | {curve} | {operand} | {operand}+relu | prelu:{common|per_oc}
  | sum+{curve}+{operand}
set scales = --attr-scales=wei:per_oc | --attr-scales=src:common:0.5+wei:per_oc+dst:common:0.25
  | --attr-scales=src:common:0.25+wei:common:0.125
set direction = FWD_B | FWD_I | BWD_D | BWD_WB
)";

// The ranges that conv, deconv and ip share.
inline constexpr std::string_view layer_ranges = R"(
--dir={direction} --dt={type}:{weights type}:{destination type} --attr-scales={scales}
direction ~ FWD_B FWD_I BWD_D BWD_W BWD_WB
type = f32 u8 s8 bf16 f16
weights type = same
destination type = same f32 s32 s8 u8 bf16
scales = none wei:per_oc src:common:0.5+wei:per_oc+dst:common:0.25 wei:common:0.125
output channels ~ 1..2048
)";

// Those that conv and deconv add.
inline constexpr std::string_view convolution_ranges = R"(
--stag={layout} --wtag={weights layout} --dtag={destination layout} --attr-zero-points={zero points}
layout = channels-last any plain blocked-8 blocked-16
weights layout = any plain hwio
destination layout = same any channels-last plain
zero points = none src:common:3 dst:common:2 src:per_dim_1 src:common:1+dst:per_dim_1
groups = 1..64
depthwise = no yes
padding ~ none same full wide
)";

}  // namespace upgate::cases::primitives
