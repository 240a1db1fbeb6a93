#pragma once
#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>

#include "core/report/report.hpp"

// Reads what a run of a team's command left behind.
namespace upgate::runners {

// The run does not show what was asked of it. The message says what is missing.
struct NotShown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Metric {
  double value = 0;             // above 0
  std::set<std::string> parts;  // the benchmarks that it adds up
};

// The number in the last line that has the pattern's text around it. Throws NotShown.
[[nodiscard]] Metric read_metric(const std::filesystem::path& log, const std::string& pattern);
// The nanoseconds of one iteration of each of Google Benchmark's, added up. Throws NotShown.
[[nodiscard]] Metric read_benchmarks(const std::filesystem::path& file);

// The primitives that a traced run ran. Throws NotShown unless the loader's logs and the trace's
// headers agree that the install's library, and no other oneDNN, was in it. A run that failed
// need not have come as far as a primitive.
[[nodiscard]] core::Workload read_trace(const std::filesystem::path& log,
                                        const std::vector<std::filesystem::path>& loader_logs,
                                        const core::InstallFacts& install, bool failed);

}  // namespace upgate::runners
