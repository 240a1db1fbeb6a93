#include "analysis/findings/findings.hpp"

#include "analysis/timing/schedule.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using core::Status;
using Findings = JudgingASuite;

TEST_F(Findings, ASuiteThatChangesNothingIsPerformanceOnlyAndLeavesNoGap) {
  add("--sum 1", ok, ok);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(report.performance_only, true);
  EXPECT_THAT(report.not_tested, IsEmpty());
  EXPECT_EQ(analysis::subjects_of(report).size(), 3U) << "the model and its two cases";
}

TEST_F(Findings, ASuitesFailuresWithOneCauseAreOneFindingWhoseIdOutlivesItsFirstCase) {
  for (const auto* id : {"--sum 1", "--sum 2", "--sum 3", "--concat 1x1:1x1"}) add(id, ok, crashed);
  add("--sum 4", ok, failing(Status::crashed, core::SymptomKind::death, "gemm"));
  EXPECT_EQ(judged(), "fail: new crash! new crash! new crash!");
  EXPECT_EQ(report.reason, "your workloads are not affected; elsewhere: 3 new crashes");
  const auto first = report.findings[0];
  EXPECT_THAT(first.cases, ElementsAre("--sum 1", "--sum 2", "--sum 3"));
  report.cases[2].sides.candidate = ok;
  judged();
  EXPECT_EQ(report.findings[0].id, first.id);
}

TEST_F(Findings, AcceptingOneCaseOfAGroupAcceptsNoOther) {
  for (const auto* id : {"--sum 1", "--sum 2"}) add(id, ok, crashed);
  EXPECT_EQ(judged_by("[[accept]]\ncase = '--sum 1'\nkind = 'crash'\nreason = 'unused'"),
            "fail: new crash! new crash");
  EXPECT_THAT(report.findings[0].cases, ElementsAre("--sum 2"));
}

TEST_F(Findings, WhatFailsOnlyOnOneThreadIsReproducedOnOne) {
  add("--sum 1", ok, wrong).threads = 1;
  judged();
  EXPECT_THAT(report.findings[0].reproducer, testing::EndsWith("--threads 1 --case '--sum 1'"));
  EXPECT_EQ(report.findings[0].benchdnn, "OMP_NUM_THREADS=1 benchdnn --sum 1");
}

TEST_F(Findings, BenchdnnIsGivenNoOptionThatItLacks) {
  add("--pool --dtag=acdb mb1ic8ih4kh2", ok, wrong);
  judged();
  EXPECT_THAT(report.findings[0].reproducer, HasSubstr("--dtag=acdb"));
  EXPECT_THAT(report.findings[0].benchdnn, testing::EndsWith("benchdnn --pool mb1ic8ih4kh2"));
}

TEST_F(Findings, ABufferOfAnotherSizeIsAFinding) {
  auto& sides = add("--reorder 1", ok, ok).sides;
  sides.baseline.sizes = {{"dst", "aBcd16b", 1368}};
  sides.candidate.sizes = {{"dst", "aBcd16b", 2304}};
  EXPECT_EQ(judged(), "pass: new size");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("aBcd16b, went from 1368 to 2304 bytes"));
  EXPECT_EQ(report.performance_only, false);
}

}  // namespace
}  // namespace upgate::test
