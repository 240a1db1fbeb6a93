#pragma once
#include "cases/verbose/line_writer.hpp"

// Compares the tensors of a logged call with those of the problem that replays the call.
namespace upgate::cases::verbose {

// Adds a note to the line for each difference. Throws Unreplayable if the replay would lack the
// gaps of a strided tensor.
void note_differences(LineWriter& line, const Problem& problem);

// Whether the memory has the strides that its tag implies, on every axis whose size is over 1.
[[nodiscard]] bool has_no_gaps(const Memory& memory, const Dims& dims);
// The note for such a memory, which runs without its strides.
inline constexpr auto unit_strides = "some strides on axes of size 1 are left out";

}  // namespace upgate::cases::verbose
