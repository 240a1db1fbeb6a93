#pragma once
#include "cases/families/common.hpp"

// What the primitives that combine or copy tensors share.
namespace upgate::cases::primitives {

// A property of each source in a log, such as &Memory::type, joined by colons.
[[nodiscard]] std::string of_sources(const LineWriter& line, const auto& property) {
  const auto is_source = [](const Memory& each) { return each.name == "src"; };
  return util::join(util::filter(line.record.memories, is_source), ":", property);
}

// Writes --sdt, --ddt, --stag and --dtag for any number of sources.
inline void add_parts(LineWriter& line) {
  const auto& destination = line.memory("dst");
  line.add_sides(of_sources(line, &Memory::short_layout),
                 destination.is_any ? "undef" : destination.layout());
}

// 0.x logs one source for all, and their count.
[[nodiscard]] inline std::size_t source_count(LineWriter& line) {
  const auto count = util::parse_number<std::size_t>(line.auxiliary("num"));
  return std::min<std::size_t>(count.value_or(1), 1024);
}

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

// The ranges of the source and the destination.
inline constexpr std::string_view combining_ranges = R"(
type = f32 s8 u8 s32 bf16 f16
destination type = same f32 s8 u8 s32 bf16
layout ~ plain channels-last transposed permuted reversed blocked-8 blocked-16
destination layout = same plain channels-last transposed permuted reversed blocked-8 blocked-16
)";

}  // namespace upgate::cases::primitives
