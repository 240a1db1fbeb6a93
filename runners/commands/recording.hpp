#pragma once
#include <optional>
#include <ostream>

#include "core/workload.hpp"
#include "system/child.hpp"

// Records the oneDNN calls of any program as a workload.
namespace upgate::runners {

struct Recording {
  core::Workload workload;
  std::optional<system::Exit> exit;  // empty if upgate was interrupted, which ends the command
};

// Runs a command under verbose tracing, with whichever oneDNN it uses, and counts its calls as they
// come. The rest of its standard output goes to `out`.
[[nodiscard]] Recording record(Strings arguments, std::ostream& out);

}  // namespace upgate::runners
