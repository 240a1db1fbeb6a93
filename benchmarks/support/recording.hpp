#pragma once
#include <filesystem>

#include "analysis/timing/schedule.hpp"

namespace upgate::benchmarks {

// Measurements of a version against itself: many pairs of launches of every subject. A layer's
// pairs are those of its pass.
struct Recording {
  std::vector<std::string> ids;
  std::vector<analysis::Schedule::Subject> subjects;
  std::vector<util::Nanoseconds> times;         // of one call, for each subject
  std::vector<std::vector<double>> log_ratios;  // indexed by pair, and then by subject
};

void save(const Recording& recording, const std::filesystem::path& file);
[[nodiscard]] Recording load(const std::filesystem::path& file);

// How many times as long a replay makes them.
struct Slowdowns {
  double of_cases = 1, of_passes = 1;
};

// Statistics over all the reports of a replay.
struct Tally {
  double alarmed = 0;  // the share of reports that call anything faster or slower
  // The shares of final intervals that contain the true speedup.
  double cases_covered = 0, passes_covered = 0;
  double cases_called = 0, passes_called = 0;  // the shares that are called slower
  util::Seconds length{};                      // the mean length of a timing pass
};

// Runs the default schedule `reports` times. Each report gets the recorded pairs in a new random
// order, and starts over if it needs more.
[[nodiscard]] Tally replay(const Recording& recording, int reports, Slowdowns slowdowns,
                           unsigned seed);

}  // namespace upgate::benchmarks
