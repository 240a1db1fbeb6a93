#pragma once
#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>

#include "core/report/report.hpp"

// Reads what a run of a team's command left behind.
namespace upgate::runners {

// The run's output lacks what was asked for. The message says what is missing.
struct NotShown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Metric {
  double value = 0;             // above 0
  std::set<std::string> parts;  // the benchmarks that `value` adds up
};

// The number at the pattern's {}, in the last line that matches. Throws NotShown.
[[nodiscard]] Metric read_metric(const std::filesystem::path& log, const std::string& pattern);
// The sum, over Google Benchmark's results, of one iteration's nanoseconds. Throws NotShown.
[[nodiscard]] Metric read_benchmarks(const std::filesystem::path& file);

// The primitives of a traced run. Throws NotShown unless the loader's logs and the trace's headers
// both show the install's library and no other oneDNN. A run that `failed` may have no primitives.
[[nodiscard]] core::Workload read_trace(const std::filesystem::path& log,
                                        const std::vector<std::filesystem::path>& loader_logs,
                                        const core::InstallFacts& install, bool failed);

}  // namespace upgate::runners
