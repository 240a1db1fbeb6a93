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

TEST_F(Costs, AnErrorInsideItsBoundIsAFindingOnceItGrowsManyTimes) {
  auto& [baseline, candidate] = report.cases[0].sides;
  candidate.error = 2e-3;
  EXPECT_EQ(judged(), "pass:") << "the baseline's is not known";
  baseline.error = 2e-4;
  EXPECT_EQ(judged(), "pass:");
  baseline.error = 1e-7;
  EXPECT_EQ(judged(), "pass: new accuracy");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("from 0.0000001 to 0.002"));
  EXPECT_EQ(judged_by("block.accuracy = true"), "fail: new accuracy!");
}

TEST_F(Costs, ACacheMissIsAFindingOnlyWhereTheBaselineHadAHit) {
  auto& [baseline, candidate] = report.cases[0].sides;
  candidate.cached = false;
  EXPECT_EQ(judged(), "pass:");
  baseline.cached = true;
  EXPECT_EQ(judged(), "pass: new cache");
}

TEST_F(JudgingASuite, AnApiThatABuildLeavesOutIsNotTestedAndIsLostOnlyIfACaseIsAskedFor) {
  auto lacking = side(core::Status::unsupported, "");
  lacking.refusal = core::protocol::Refusal::not_built;
  lacking.detail = "this build has no ukernel API";
  add("--sum 2", ok, ok);
  auto& result = add("--brgemm 2x2:2x2", ok, lacking);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.not_tested.at(0).reason, HasSubstr("no ukernel API"));
  result.of_suite = false;
  EXPECT_EQ(judged(), "fail: new unsupported!");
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
