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

// Whether a correct computation could have stored `got`.
bool admits(Estimate expected, const Element& element, double got);

// Keeps only the first fault, so callers look for the worst faults first.
void report(core::protocol::Outcome& outcome, core::protocol::SymptomKind symptom,
            const std::string& detail, const cases::Dims& index = {});

// The multiply-adds that the reference may spend on one output.
inline constexpr double full_budget = 8e6, quick_budget = 4e4;

// Compares all elements if the budget allows, and else a sample. A smaller sample is part of a
// larger one. Every element of a float output is also checked for the filler.
void check_values(const Output& output, const Expectation& expected,
                  core::protocol::Outcome& outcome, double budget = full_budget);
// Padding must still be zero, and the gaps between strided elements must be unchanged.
void check_surroundings(const Output& output, core::protocol::Outcome& outcome);

// Lists the inputs and the expected results, so that a standalone reproducer can make the check.
// The operands of the forward pass come first, and then those of the backward pass if there is one.
std::vector<core::protocol::Explained> explain(const core::protocol::Explain& request);

}  // namespace upgate::kernels
