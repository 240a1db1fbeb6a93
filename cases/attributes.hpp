#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"

// benchdnn's notations for algorithms, types and attributes. Everything here throws InputError.
namespace upgate::cases {

// Returns the choice that `typed` is, in any letter case. `what` names it in the error.
std::string choose(std::string_view what, std::string_view typed, std::string_view choices);
[[nodiscard]] float parse_float(std::string_view what, std::string_view typed);

inline constexpr std::string_view data_types = "f32 bf16 f16 s32 s8 u8";
inline constexpr std::string_view binary_algorithms = "add sub mul div min max eq ne ge gt le lt";
inline constexpr std::string_view eltwise_algorithms =
    "abs clip clip_v2 elu exp gelu_erf gelu_tanh hardsigmoid hardswish linear log logistic mish "
    "pow relu round soft_relu sqrt square swish tanh";

// A plus sign joins them, unless it is an exponent's.
[[nodiscard]] std::vector<std::string> attribute_entries(std::string_view text);

// upgate does not set --attr-fpmath, so this refuses a value that could affect the problem.
void check_fpmath(const Problem& problem, std::string_view text);

// Each adds the option's value to a problem whose tensors are known, and returns its shortest form.
std::string add_scales(Problem& problem, std::string_view text);
std::string add_zero_points(Problem& problem, std::string_view text);
std::string add_post_ops(Problem& problem, std::string_view text);

}  // namespace upgate::cases
