// The statistics, on what a real machine gave.
#include "benchmarks/support/recording.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

benchmarks::Tally replay(const std::string& name, int reports, double slowdown) {
  const auto file = fs::path(UPGATE_BENCHMARKS) / "recordings" / (name + ".jsonl");
  return benchmarks::replay(benchmarks::load(file), reports, slowdown, 1);
}

class Recorded : public testing::TestWithParam<std::string> {};

TEST_P(Recorded, FalseAlarmsAreRareAndIntervalsHoldTheTruth) {
  for (const double slowdown : {1.0, 1.02}) {
    const auto tally = replay(GetParam(), 500, slowdown);
    EXPECT_LE(tally.alarmed, 0.01) << slowdown;
    EXPECT_GE(tally.covered, 0.94) << slowdown;
  }
}

TEST_P(Recorded, ARealSlowdownRaisesAnAlarm) {
  EXPECT_GE(replay(GetParam(), 100, 1.25).alarmed, 0.95);
}

// Beside a busy neighbour, the budget has too few pairs for that.
TEST(QuietRecording, NearlyEverySlowedCaseIsNamed) {
  EXPECT_GE(replay("quiet", 100, 1.1).called, 0.9);
}

INSTANTIATE_TEST_SUITE_P(Machine, Recorded, testing::Values("quiet", "busy"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace upgate::test
