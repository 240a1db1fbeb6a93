#pragma once
#include "core/protocol/worker.hpp"
#include "kernels/reference/addressing.hpp"
#include "kernels/reference/family.hpp"

namespace upgate::kernels {

// What a primitive left in one operand.
struct Output {
  const Operand& operand;
  Addressing addressing;
  std::span<const std::byte> memory;
};

// The least and the most that a right computation could have stored; empty if it could be anything.
std::optional<std::pair<double, double>> bounds_of(Estimate expected, const Element& element);
// Whether a right computation could have stored `got`.
bool admits(Estimate expected, const Element& element, double got);

// The first fault stays, so the worst are looked for first.
void report(core::protocol::Outcome& outcome, const char* symptom, const std::string& detail);

// Compares all elements where that is quick, and else a sample. Floats are all searched for the
// filler.
void check_values(const Output& output, const Expectation& expected,
                  core::protocol::Outcome& outcome);
// Padding must still be zero, and the gaps between strided elements as they were.
void check_surroundings(const Output& output, core::protocol::Outcome& outcome);

}  // namespace upgate::kernels
