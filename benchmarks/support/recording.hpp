#pragma once
#include <filesystem>

#include "analysis/timing/schedule.hpp"

namespace upgate::benchmarks {

// A version against itself: many pairs of launches, each of which timed every case. A pass has
// launches of its own.
struct Recording {
  std::vector<std::string> ids;
  std::vector<analysis::Schedule::Subject> subjects;
  std::vector<std::vector<double>> log_ratios;  // for each pair, of each subject
};

void save(const Recording& recording, const std::filesystem::path& file);
[[nodiscard]] Recording load(const std::filesystem::path& file);

// Over all the reports of a replay.
struct Tally {
  double alarmed = 0;      // the share of reports that call anything faster or slower
  double covered = 0;      // the share of last intervals that hold the truth
  double called = 0;       // the share of cases that are called slower
  util::Seconds length{};  // of the mean timing pass
};

// Runs the schedule `reports` times with a budget of 60 s. Each launch draws one whole recorded
// pair, with replacement. Each case, and no pass, is made `slowdown` times as long.
[[nodiscard]] Tally replay(const Recording& recording, int reports, double slowdown, unsigned seed);

}  // namespace upgate::benchmarks
