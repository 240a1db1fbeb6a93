#pragma once
#include <set>

#include "core/report/report.hpp"

// Reads the verbose log of a command's traced run, and the loader's logs beside it.
namespace upgate::runners {

struct Trace {
  core::Workload calls;
  std::set<std::string> versions;  // that its headers name
  std::string commit;
  util::Milliseconds executing{}, creating{};
  std::vector<fs::path> loaded;  // programs and libraries, in the order of their start
};

[[nodiscard]] Trace read_trace(const fs::path& log, const std::vector<fs::path>& loader_logs);

// The last primitive that was created and did not run afterwards, with its implementation. Empty
// if there is none.
[[nodiscard]] std::string unfinished_primitive(const fs::path& log);

// The loaded file that has oneDNN inside; empty if there is none.
[[nodiscard]] fs::path library_in(const Trace& trace);

// These three throw NotShown.
// The loader and the headers must both show the install's library, and no other oneDNN.
void check_library(const Trace& trace, const core::InstallFacts& install);
// Fills in what the trace says of the oneDNN inside an environment. It must have a header.
void identify_library(const Trace& trace, core::InstallFacts& environment);
void check_primitives(const Trace& trace);

}  // namespace upgate::runners
