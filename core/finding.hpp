#pragma once
#include <array>
#include <optional>
#include <string>

namespace upgate::core {

// Worst first.
enum class Kind {
  build,
  crash,
  timeout,
  unsupported,
  slower,
  memory,
  creation_time,
  first_run,
  size,
  faster
};
inline constexpr std::array kind_names{"build",  "crash",  "timeout",       "unsupported",
                                       "slower", "memory", "creation-time", "first-run",
                                       "size",   "faster"};
enum class Origin { introduced, fixed, pre_existing, flaky };  // "introduced" reads "new"

struct Finding {
  Kind kind{};
  Origin origin{};
  std::string id;  // the same in every run
  bool blocking = false;
  std::string workload, case_id, summary, reproducer;
  std::optional<double> growth;  // candidate / baseline, of a time or a size
  std::string accepted;          // the policy's reason for letting it through
};

}  // namespace upgate::core
