// Replays recordings through upgate's own schedule and stopping rule.

#include <fmt/core.h>

#include <iostream>

#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/recording.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"

namespace upgate::benchmarks {
namespace {

void resample_files(const Arguments& arguments) {
  const auto percent = [](double share) { return fmt::format("{:.2f} %", 100 * share); };
  std::vector<dashboards::Row> rows{{"recording", "cases take", "passes take",
                                     "reports with an alarm", "cases called", "passes called",
                                     "cases covered", "passes covered", "timing"}};
  for (const auto& file : std::span(arguments).subspan(1)) {
    for (const auto slowdowns : {Slowdowns{}, {1.02, 1.008}, {1.1, 1.03}}) {
      const auto tally = replay(load(file), std::stoi(arguments[0]), slowdowns, 1);
      rows.push_back({file, fmt::format("{}×", slowdowns.of_cases),
                      fmt::format("{}×", slowdowns.of_passes), percent(tally.alarmed),
                      percent(tally.cases_called), percent(tally.passes_called),
                      percent(tally.cases_covered), percent(tally.passes_covered),
                      dashboards::span_text(tally.length)});
    }
  }
  std::cout << dashboards::table(rows, "lrrrrrrrr");
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "resample REPORTS FILE...", resample_files);
}
