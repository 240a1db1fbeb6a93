#pragma once
#include <random>
#include <span>
#include <vector>

#include "core/report/report.hpp"

// Workloads that are call counts, such as a log's. They may hold millions of calls of thousands of
// cases, so their time is estimated as a sum over cases.
namespace upgate::analysis {

// The heaviest cases of each get a speed of their own. Weights come from both sides' checks, so
// one that has become far slower is among them.
inline constexpr std::size_t most_timed_cases = 100;
void choose_timed_cases(core::Report& report);

// With less of a file than this, it has no speed and gets no pass.
inline constexpr double least_share = 0.8;

// Whether its share is of logged time, and not of calls.
[[nodiscard]] bool has_logged_times(const core::WorkloadResult& workload);
// The part of the file's CPU work that ran on both sides. Skipped calls are part of the whole.
[[nodiscard]] double share_that_ran(const core::Report& report,
                                    const core::WorkloadResult& workload);

// A case that one pair of launches times, and the calls that it stands for.
struct Draw {
  std::string case_id;
  double calls = 0;
};
inline constexpr std::size_t most_drawn = 40;

// Up to `most_drawn` of the cases that ran on both sides. Where there are more, the heavy ones are
// always drawn and the others in proportion to their time, weighted so that the sum is unbiased
// (Horvitz and Thompson, 1952). Each pair draws anew, so the interval covers that chance too.
[[nodiscard]] std::vector<Draw> draw_cases(const core::Report& report,
                                           const core::WorkloadResult& workload,
                                           std::mt19937& random);

// The workload's observation, from one for each draw.
[[nodiscard]] core::Observation weighted_sum(std::span<const Draw> draws,
                                             std::span<const core::Observation> observations);

}  // namespace upgate::analysis
