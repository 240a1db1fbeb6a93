#pragma once
#include <random>
#include <span>
#include <vector>

#include "core/report/report.hpp"

// Times workloads that consist of call counts, such as logs. They may hold millions of calls of
// thousands of cases, so their time is estimated as a weighted sum over cases.
namespace upgate::analysis {

// Marks the heaviest cases of each such workload to be timed singly. The weights come from both
// sides' checks, so a case that has become far slower is among them.
inline constexpr std::size_t most_timed_cases = 100;
void choose_timed_cases(core::Report& report);

// If a smaller share of a file ran, the file gets no speed and cannot pass.
inline constexpr double least_share = 0.8;

// Whether share_that_ran() counts logged time. Otherwise it counts calls.
[[nodiscard]] bool has_logged_times(const core::WorkloadResult& workload);
// The share of the file's CPU work that ran on both sides. Skipped calls count as not run.
[[nodiscard]] double share_that_ran(const core::Report& report,
                                    const core::WorkloadResult& workload);

// A case that one pair of launches times, and the calls that it stands for.
struct Draw {
  std::string case_id;
  double calls = 0;
};
inline constexpr std::size_t most_drawn = 40;

// Draws up to `most_drawn` of the cases that ran on both sides. If there are more, the heavy cases
// are always drawn, and the others in proportion to their time. The draws are weighted so that the
// sum is unbiased (Horvitz and Thompson, 1952). Each pair of launches draws anew, so the interval
// covers the sampling error too.
[[nodiscard]] std::vector<Draw> draw_cases(const core::Report& report,
                                           const core::WorkloadResult& workload,
                                           std::mt19937& random);

// The workload's observation. `observations` has one entry for each draw.
[[nodiscard]] core::Observation weighted_sum(std::span<const Draw> draws,
                                             std::span<const core::Observation> observations);

}  // namespace upgate::analysis
