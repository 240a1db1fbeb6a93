#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/report/kinds.hpp"

// A team's rules for which findings block an upgrade. Each share is a fraction: 0.05 is 5 %.
// Scripts depend on the defaults.
namespace upgate::core {

// A change below its threshold is ignored.
struct Thresholds {
  double of_case = 0.05, workload = 0.02;
  std::array<double, finding_kinds.size()> of_kind = kinds_column(&KindFacts::threshold);

  // The kinds that have a threshold, in alphabetical order.
  [[nodiscard]] static std::vector<Kind> kinds();
  [[nodiscard]] double& operator[](Kind kind) { return of_kind.at(static_cast<std::size_t>(kind)); }
  [[nodiscard]] double operator[](Kind kind) const {
    return of_kind.at(static_cast<std::size_t>(kind));
  }
};

// Selects by patterns with * and ?. A `workload` alone selects that workload's whole pass. Together
// with a `case_id`, it selects the matching cases of that workload.
struct Selector {
  std::string workload, case_id;
  int line = 0;  // in the policy's file
};

// An [[override]]: another threshold for the selected workloads or cases.
struct Override {
  Selector selector;
  double threshold = 0;
};

// An [[accept]]: matching findings do not block. An empty field matches any finding.
struct Acceptance {
  Selector selector;
  std::string id;
  std::optional<Kind> kind;
  std::optional<double> up_to;  // the largest loss that is accepted
  std::string reason;
  std::string cause;
};

// The entry as upgate.toml has it, with a last newline. Its workload and kind are left out.
[[nodiscard]] std::string toml_text(const Acceptance& entry);

struct Policy {
  static constexpr double usual_blocking_share = 0.5;
  static constexpr double largest_share = 1000;
  static constexpr std::size_t largest_file = 1'000'000;

  [[nodiscard]] static std::set<Kind> usual_blocking();

  std::string file;  // empty: the defaults
  Thresholds thresholds;
  std::vector<Override> overrides;  // the last that matches wins
  // `slower` is never in this set. The three fields below it decide whether a slowdown blocks.
  std::set<Kind> blocking = usual_blocking();
  bool slower_workload_blocks = true;
  bool slower_named_case_blocks = true;
  std::optional<double> slower_case_blocks_past = usual_blocking_share;
  // Where nothing can be timed, a fallback of a case that is in use stands for its slowdown.
  bool untimed_fallback_blocks = true;
  bool elsewhere_blocks = true;  // a finding that reaches none of the user's workloads may block
  std::vector<Acceptance> acceptances;
};

}  // namespace upgate::core
