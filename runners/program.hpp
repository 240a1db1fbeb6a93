#pragma once
#include <string>
#include <vector>

#include "core/finding.hpp"
#include "core/protocol.hpp"
#include "core/time.hpp"

namespace upgate::runners {

// A C++11 program for oneDNN 3 that needs nothing of upgate's. It exits with 1, or dies, where the
// library has the finding; for a slowdown, it prints the time. It ends itself after `patience`.
[[nodiscard]] std::string program_for(const core::Problem& problem,
                                      const std::vector<core::protocol::Explained>& operands,
                                      const core::Finding& finding, core::Seconds patience);

}  // namespace upgate::runners
