#pragma once
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "core/workload.hpp"
#include "system/child.hpp"

namespace upgate::runners {

struct Recording {
  core::Workload workload;
  std::optional<system::Exit> exit;  // empty if upgate was interrupted, which ends the command
};

// Runs a command under verbose tracing, with whatever oneDNN it has, and counts its calls as they
// come. The rest of its standard output goes to `out`.
[[nodiscard]] Recording record(std::vector<std::string> arguments, std::ostream& out);

}  // namespace upgate::runners
