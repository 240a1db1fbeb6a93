#pragma once
#include <string>
#include <vector>

#include "workloads/log_record.hpp"

namespace upgate::workloads::log {

using Notes = std::vector<std::string>;

// The record's scales, zero points and post-ops as options of a case of `driver`, with the meaning
// that they have in 3.x. Throws Unreplayable.
[[nodiscard]] std::string attribute_options(const Record& record, const std::string& driver,
                                            Notes& notes);

// An eltwise algorithm by 3.x's name and parameters.
struct Curve {
  std::string name, alpha, beta;
};
[[nodiscard]] Curve curve_of(Curve logged);

}  // namespace upgate::workloads::log
