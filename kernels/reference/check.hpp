#pragma once
#include "core/protocol/worker.hpp"
#include "kernels/reference/addressing.hpp"
#include "kernels/reference/primitive.hpp"

// Compares what a primitive wrote with the reference.
namespace upgate::kernels {

// What a primitive left in one operand.
struct Output {
  const Operand& operand;
  Addressing addressing;
  std::span<const std::byte> memory;
};

// The range of values that a correct computation could have stored; empty if any value is correct.
std::optional<std::pair<double, double>> bounds_of(Estimate expected, const Element& element);
// Whether a correct computation could have stored `got`.
bool admits(Estimate expected, const Element& element, double got);

// Keeps only the first fault, so callers look for the worst faults first.
void report(core::protocol::Outcome& outcome, core::protocol::SymptomKind symptom,
            const std::string& detail, const cases::Dims& index = {});

// Compares all elements where that is quick, and else a sample. Every element of a float output is
// also checked for the filler.
void check_values(const Output& output, const Expectation& expected,
                  core::protocol::Outcome& outcome);
// Padding must still be zero, and the gaps between strided elements must be unchanged.
void check_surroundings(const Output& output, core::protocol::Outcome& outcome);

}  // namespace upgate::kernels
