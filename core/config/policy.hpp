#pragma once
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/report/finding.hpp"

// What a team lets through. Each share is a fraction: 0.05 is 5 %. The defaults are the Contract's.
namespace upgate::core {

// Smaller changes do not matter.
struct Thresholds {
  double of_case = 0.05, workload = 0.02;
  double creation_time = 0.5, first_run = 0.5, memory = 0.1, size = 0.1;
};

// Patterns with * and ?. A workload alone selects its whole pass; with a case, its cases.
struct Selector {
  std::string workload, case_id;
  int line = 0;  // in the policy's file
};

struct Override {
  Selector selector;
  double threshold = 0;
};

// What is left empty matches any finding.
struct Acceptance {
  Selector selector;
  std::string id;
  std::optional<Kind> kind;
  std::optional<double> up_to;
  std::string reason;
};

struct Policy {
  static constexpr double usual_blocking_share = 0.5;
  static constexpr std::size_t largest_file = 1'000'000;

  std::string file;  // empty: the defaults
  Thresholds thresholds;
  std::vector<Override> overrides;  // the last that matches wins
  // `slower` is not among these: it blocks by the three fields below.
  std::set<Kind> blocking{Kind::build, Kind::crash, Kind::wrong_result, Kind::timeout,
                          Kind::unsupported};
  bool slower_workload_blocks = true;
  bool slower_named_case_blocks = true;
  std::optional<double> slower_case_blocks_past = usual_blocking_share;
  std::vector<Acceptance> acceptances;
};

}  // namespace upgate::core
