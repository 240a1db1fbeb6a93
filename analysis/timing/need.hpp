#pragma once
#include "analysis/timing/speedup.hpp"

// The stopping rule: what more launches could still add to a speed.
namespace upgate::analysis {

// The most urgent comes first.
enum class Need {
  gate,       // a workload or a named case is not settled, and the verdict waits for it
  screening,  // another case may still be slow enough to block
  detail,     // the verdict is safe, but the report could say more
  none
};

// `is_named` is true of workloads and of named cases.
[[nodiscard]] Need need_of(const core::Speed& speed, const Rule& rule, bool is_named);

// Whether the estimate is past the threshold, and the change is not confirmed.
[[nodiscard]] bool is_suspect(const core::Speed& speed);

}  // namespace upgate::analysis
