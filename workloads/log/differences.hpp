#pragma once
#include "cases/problem.hpp"
#include "workloads/log/attributes.hpp"
#include "workloads/log/record.hpp"

namespace upgate::workloads::log {

// Holds each tensor and mask of a record against the problem that replays it, and notes where they
// differ. Throws Unreplayable where the replay would lack the gaps of a strided tensor.
void note_differences(const Record& record, const AttributeDetails& details,
                      const cases::Problem& problem, Notes& notes);

}  // namespace upgate::workloads::log
