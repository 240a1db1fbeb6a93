#pragma once
#include "core/versions/spec.hpp"
#include "installs/tree.hpp"

// Faults under random conditions, for the library of planted_conditions.hpp.
namespace upgate::benchmarks {

// Lines for that library: `count` wrong results and as many slowdowns, in turn. Each has two or
// three conditions. They come from a table of their own, and not from upgate's ranges.
[[nodiscard]] Strings draw_faults(unsigned seed, int count);

// Wraps the real library in `folder`, and gives it these faults.
[[nodiscard]] core::Spec plant_faults(const installs::Tree& real, const fs::path& folder,
                                      const Strings& faults);

}  // namespace upgate::benchmarks
