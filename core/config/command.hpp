#pragma once
#include <map>
#include <string>
#include <vector>

#include "util/aliases.hpp"
#include "util/time.hpp"

namespace upgate::core {

// A team's own build, test or benchmark. Its strings may hold placeholders such as {include}.
struct Command {
  using Arguments = Strings;

  std::vector<Arguments> build;  // run once for each install
  Arguments run;                 // empty for a command that only builds
  std::map<std::string, std::string> environment;
  std::string directory;
  util::Seconds timeout = std::chrono::minutes(10);  // for one build step or one run

  bool is_timed = true;
  // If neither `metric` nor `benchmark_json` is set, the wall time is compared.
  std::string metric;          // such as "latency: {} ms"
  std::string benchmark_json;  // a file, or "-" for the standard output
  bool higher_is_better = false;

  Strings reads;         // paths that a sandbox shows, in addition to `directory`
  Strings requirements;  // installed beside a pypi: framework

  // A file that each run writes. The two sides' must agree within the tolerance, which is a share.
  std::string output;
  double tolerance = 1e-3;
};

// Returns the text around a metric. Throws InputError unless it has one {} for the number.
[[nodiscard]] std::string metric_pattern(const std::string& typed);

}  // namespace upgate::core
