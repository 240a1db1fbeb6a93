#pragma once
#include "cases/families/common.hpp"

// What the primitives that combine or copy tensors share.
namespace upgate::cases::primitives {

// The types and the layouts of all sources in a log, joined by colons.
[[nodiscard]] std::string source_types(const LineWriter& line);
[[nodiscard]] std::string source_layouts(const LineWriter& line);
// Writes --sdt, --ddt, --stag and --dtag for any number of sources.
void add_parts(LineWriter& line);
// 0.x logs one source for all, and their count.
[[nodiscard]] std::size_t source_count(LineWriter& line);

// The sets that their tables in the kernel suite share.
inline constexpr std::string_view combining_sets = R"(
set n = 1 | 2 | 3
set c = 1 | 3 | 8 | 16 | 17 | 35
set h = 1 | 3 | 4
set w = 1 | 5 | 16 | 19
set tag = abx | axb | aBx8b | aBx16b
set other = abx | axb | aBx8b | aBx16b
set type = f32 | bf16 | f16 | s8 | u8 | s32
set image = {n}x{c}x{h}x{w}
# Of two values for one option, the later counts.
set dims = --stag={ab|ba} --dtag=ab {n}x{c} | {n}x{c}x{w} | {image} | {image} | {n}x{c}x2x{h}x3
)";

}  // namespace upgate::cases::primitives
