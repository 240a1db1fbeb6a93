#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;
using Costs = Judging;

TEST_F(Costs, ALargerLibraryIsAFindingThatBlocksOnlyIfAsked) {
  report.installs.baseline.size = 40'000'000;
  report.installs.candidate.size = 43'000'000;
  EXPECT_EQ(judged(), "pass:");
  report.installs.candidate.size = 50'000'000;
  EXPECT_EQ(judged(), "pass: new size");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("from 40.0 MB to 50.0 MB"));
  EXPECT_EQ(judged_by("block.size = true"), "fail: new size!");
  EXPECT_EQ(judged_by("thresholds.size = 30"), "pass:");
}

TEST_F(Costs, MemoryMustGrowByMoreThanAPeakWanders) {
  auto& [baseline, candidate] = report.cases[0].sides;
  baseline.peak_memory = 4'000'000;
  candidate.peak_memory = 8'000'000;
  EXPECT_EQ(judged(), "pass:");
  candidate.peak_memory = 40'000'000;
  baseline.scratchpad = 0;
  candidate.scratchpad = 30'000'000;
  EXPECT_EQ(judged(), "pass: new memory");
  EXPECT_THAT(report.findings[0].summary,
              AllOf(HasSubstr("peak memory grew"), HasSubstr("scratchpad grew from 0.0 MB")));
}

TEST_F(Costs, ASlowerCreationMustLoseAMillisecond) {
  auto& creation = report.cases[0].creation = speed(Change::slower, 0.2, 0.25, 0.3);
  EXPECT_EQ(judged(), "pass: new creation-time");
  creation.time = {10us, 40us};
  EXPECT_EQ(judged(), "pass:");
}

TEST_F(Costs, AFirstRunThatLostOnlyWhatEveryRunLostIsNoSecondFinding) {
  report.cases[0].first_run = speed(Change::slower, 0.2, 0.25, 0.3);
  EXPECT_EQ(judged(), "pass: new first-run");
  report.cases[0].speed = report.cases[0].first_run;
  EXPECT_EQ(judged(), "fail: new slower!");
}

}  // namespace
}  // namespace upgate::test
