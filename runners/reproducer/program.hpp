#pragma once
#include <string>
#include <vector>

#include "core/protocol/worker.hpp"
#include "core/report/finding.hpp"
#include "util/time.hpp"

// Writes the standalone program of a bug report.
namespace upgate::runners {

// A C++11 program for oneDNN 3 that needs nothing of upgate's. It exits with 1, or dies, if the
// library has the finding; for a slowdown, it prints the time. It ends itself after `patience`.
[[nodiscard]] std::string program_for(const cases::Problem& problem,
                                      const std::vector<core::protocol::Explained>& operands,
                                      const core::Finding& finding, util::Seconds patience,
                                      bool has_pool = false);

// What a program with this body needs in front of main(). `has_pool` is for a threadpool build.
[[nodiscard]] std::string program_helpers(std::string body, bool has_pool);

}  // namespace upgate::runners
