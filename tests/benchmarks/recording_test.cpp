// The statistics, on what a real machine gave.
#include "benchmarks/support/recording.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

benchmarks::Tally replay(const std::string& name, int reports, benchmarks::Slowdowns slowdowns) {
  const auto file = fs::path(UPGATE_BENCHMARKS) / "recordings" / (name + ".jsonl");
  return benchmarks::replay(benchmarks::load(file), reports, slowdowns, 1);
}

class Recorded : public testing::TestWithParam<std::string> {};

TEST_P(Recorded, FalseAlarmsAreRareAndIntervalsHoldTheTruth) {
  for (const auto slowdowns : {benchmarks::Slowdowns{}, {1.02, 1.008}}) {
    SCOPED_TRACE(slowdowns.of_cases);
    const auto tally = replay(GetParam(), 300, slowdowns);
    EXPECT_LE(tally.alarmed, 0.01);
    EXPECT_GE(tally.cases_covered, 0.94);
    EXPECT_GE(tally.passes_covered, 0.94);
  }
}

TEST_P(Recorded, ARealSlowdownRaisesAnAlarm) {
  EXPECT_GE(replay(GetParam(), 100, {.of_cases = 1.25}).alarmed, 0.95);
}

TEST(QuietRecording, NearlyEveryPassThatIsThreePercentSlowerIsNamed) {
  EXPECT_GE(replay("quiet", 100, {.of_passes = 1.03}).passes_called, 0.9);
}

INSTANTIATE_TEST_SUITE_P(Machine, Recorded, testing::Values("quiet", "busy"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace upgate::test
