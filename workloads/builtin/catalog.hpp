#pragma once
#include <string_view>

#include "core/workload.hpp"

// The workloads that ship inside the binary.
namespace upgate::workloads {

inline constexpr auto generated_name = "explore";

// A suite, or a model as NAME[:TYPE[:BATCH]], by default in f32 with a batch of 1. Throws
// InputError with the valid choices.
[[nodiscard]] core::Workload load(std::string_view typed);

// "kernels", "models" or "explore".
[[nodiscard]] bool is_suite(std::string_view typed);

// Gives `explore` cases of its own, which are checked like those of `kernels`.
void add_revisited(const Strings& lines, core::Workload& explore);

// Whether the part before any ":" names a built-in workload.
[[nodiscard]] bool is_built_in(std::string_view typed);

// The workloads that a comparison runs by default.
[[nodiscard]] Strings default_names();
// Those of the defaults that run only on a machine that suits them.
[[nodiscard]] Strings optional_names();

}  // namespace upgate::workloads
