#pragma once
#include <filesystem>

#include "analysis/timing/schedule.hpp"

namespace upgate::benchmarks {

// Measurements of a version against itself: many pairs of launches, each of which timed every case.
// A workload's pass has launches of its own.
struct Recording {
  std::vector<std::string> ids;
  std::vector<analysis::Schedule::Subject> subjects;
  std::vector<std::vector<double>> log_ratios;  // indexed by pair, and then by subject
};

void save(const Recording& recording, const std::filesystem::path& file);
[[nodiscard]] Recording load(const std::filesystem::path& file);

// Statistics over all the reports of a replay.
struct Tally {
  double alarmed = 0;      // the share of reports that call anything faster or slower
  double covered = 0;      // the share of final intervals that contain the true speedup
  double called = 0;       // the share of cases that are called slower
  util::Seconds length{};  // the mean length of a timing pass
};

// Runs the schedule `reports` times with a budget of 60 s. Each launch draws one whole recorded
// pair, with replacement. Cases are made `slowdown` times as long, but passes are not.
[[nodiscard]] Tally replay(const Recording& recording, int reports, double slowdown, unsigned seed);

}  // namespace upgate::benchmarks
