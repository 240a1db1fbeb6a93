#pragma once
#include <cstdint>
#include <string>
#include <vector>

// The numbers that cases compute on. They are the same for every version, and exact in their
// types. hard_values.hpp then makes some of them harder.
namespace upgate::kernels {

// A pattern is repeated over a tensor in logical order. The operand's name seeds the patterns
// below.
using Pattern = std::vector<float>;
using PatternMaker = Pattern (*)(const std::string& type, const std::string& name);

// For long sums. Floats are eighths from -7/8 to 7/8, and integers go from -7 to 7. u8 goes from 0
// to 15, and a few values are 128 higher, to reveal a kernel that reads u8 as s8.
Pattern data_pattern(const std::string& type, const std::string& name);
// For functions of one value: sixteenths up to 8 either way, or the whole range of 8 bits.
Pattern wide_pattern(const std::string& type, const std::string& name);
// From 1/2 to 3/2: safe to divide by, and to take roots and logarithms of.
Pattern positive_pattern(const std::string& type, const std::string& name);
// Floats shrink with the reduction length, so that values keep their size through a pass and never
// become denormal, which is slow. Integers are small, so that no int8 kernel saturates its pairwise
// sums, and even, since CPUs without VNNI halve them. Types of 4 bits use their whole range.
Pattern weights_pattern(const std::string& type, const std::string& name, std::int64_t length);
// Half of the values are 0, and not all others are 1.
Pattern condition_pattern(const std::string& type, const std::string& name);
// A half, 1 or 2.
Pattern powers_pattern(const std::string& name);

// Rounds the values to the type.
Pattern stored(Pattern pattern, const std::string& type);
// A power of two near 1 / sqrt(length).
float shrinkage(std::int64_t length);
// The first `count` values.
Pattern unrolled(const Pattern& pattern, std::int64_t count);
Pattern scaled(Pattern pattern, float factor, float shift = 0);

}  // namespace upgate::kernels
