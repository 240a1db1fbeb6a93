#pragma once
#include "cases/families/common.hpp"

// What the primitives with one source share, the normalisations among them.
namespace upgate::cases::primitives {

inline constexpr double usual_epsilon = 1. / 16;  // benchdnn's, for a normalisation

[[nodiscard]] Dims source_of(const Descriptor& shape);
[[nodiscard]] Dims destination_of(const Descriptor& shape);
// The line's one shape, with the batch of --mb.
[[nodiscard]] Dims batched_shape_of(CaseLine& line);
// A destination whose tag is "any" is laid out like the source.
void set_unary(Problem& problem, const Dims& dims, const Strings& types, const Strings& tags);
// Reads --dir, --dt and --tag, for a destination that is just like the source.
void read_same_shape(CaseLine& line, Problem& problem, const Dims& dims);
// `flags` are the letters that --flags may have.
void read_normalization(CaseLine& line, Problem& problem, const Dims& dims, std::string_view flags);
// Older releases have one --dt in place of --sdt and --ddt.
void respell_side_types(Respelling& line);

// These write options from a log. add_data() writes --dir, --tag and the source's type.
void add_data(LineWriter& line, const char* type_option = "dt");
// Replaces --dt by the types of both the source and the destination.
void add_both_types(LineWriter& line);
// benchdnn lacks --dtag here, so it is added only if the layout differs from the source's.
void add_destination_layout(LineWriter& line, const std::string& descriptor);
void add_normalization(LineWriter& line);
// Also returns a descriptor such as "mb2ic8ih4".
std::string normalization_from_log(LineWriter& line);

// `own` are the arguments in front of the epsilon.
[[nodiscard]] Signature normalization_signature(const std::string& own = "");

// The sets that their tables in the kernel suite share.
inline constexpr std::string_view unary_sets = R"(
set mb = 1 | 2 | 3
set c = 1 | 3 | 8 | 16 | 17 | 35 | 64
set tag = abx | axb | axb | aBx8b | aBx16b
set spatial = iw{1|7|33} | ih{1|3|6} | ih2iw9 | id{1|3}
set image = {mb}x{c}x{1|3}x{2|5}
set float = f32 | f32 | f32 | bf16 | f16
set back = --dir=BWD_D | --dir=BWD_DW --flags={CH|CH|GCH|C}| --dir=BWD_DW --flags=CH
)";

// The ranges of a primitive that has one --tag, and reads a descriptor such as "mb2ic8ih4".
inline constexpr std::string_view image_layouts = R"(
--tag={layout}
layout ~ plain channels-last blocked-8 blocked-16
)";

}  // namespace upgate::cases::primitives
