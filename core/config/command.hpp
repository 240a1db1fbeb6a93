#pragma once
#include <map>
#include <string>
#include <vector>

#include "util/time.hpp"

namespace upgate::core {

// A team's own build, test or benchmark. Its texts may hold placeholders such as {include}.
struct Command {
  using Arguments = std::vector<std::string>;

  std::vector<Arguments> build;  // run once for each install
  Arguments run;                 // empty if it only builds
  std::map<std::string, std::string> environment;
  std::string directory;
  util::Seconds timeout = std::chrono::minutes(10);  // of one step or run

  bool is_timed = true;
  // With neither of these two, its wall time is compared.
  std::string metric;          // such as "latency: {} ms"
  std::string benchmark_json;  // a file, or "-" for its output
  bool higher_is_better = false;

  std::vector<std::string> reads;  // what it sees in a sandbox, beside its directory
};

}  // namespace upgate::core
