#pragma once
#include <string>
#include <vector>

#include "cases/spellings.hpp"
#include "workloads/log/record.hpp"

namespace upgate::workloads::log {

// What a record says of its attributes and a case's line does not.
struct AttributeDetails {
  std::vector<Memory> operands;                          // one for each binary post-op
  std::vector<cases::Quantisation> scales, zero_points;  // with their masks as logged
};

// The record's scales, zero points and post-ops as options of a case of `driver`, with the meaning
// that they have in 3.x. Throws Unreplayable.
[[nodiscard]] std::string attribute_options(const Record& record, const std::string& driver,
                                            AttributeDetails& details, Notes& notes);

// A logged eltwise algorithm by 3.x's name and parameters.
[[nodiscard]] cases::Curve curve_of(cases::Curve logged);

}  // namespace upgate::workloads::log
