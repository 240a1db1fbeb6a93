#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using core::Change;
using core::Status;

class Verdict : public Judging {
 protected:
  std::string with(Status baseline, Status candidate) {
    report.cases[0].sides = {side(baseline), side(candidate)};
    return judged();
  }

  [[nodiscard]] std::string not_tested() const {
    std::string text;
    for (const auto& entry : report.not_tested) text += entry.what + ": " + entry.reason + "\n";
    return text;
  }
};

TEST_F(Verdict, NoChangePassesAndLeavesNothingUntested) {
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(not_tested(), "");
}

TEST_F(Verdict, ThreadsThatALibraryDidNotRunAreNotTested) {
  report.threads = 4;
  report.installs.baseline.threads = 4;
  report.installs.candidate.threads = 1;
  judged();
  EXPECT_THAT(not_tested(),
              StartsWith("4 threads on the candidate: with its threading runtime it ran 1"));
}

TEST_F(Verdict, OnlyNewFailuresBlock) {
  report.workloads[0].is_suite = true;
  EXPECT_EQ(with(Status::ok, Status::crashed), "fail: new crash!");
  EXPECT_EQ(with(Status::ok, Status::timeout), "fail: new timeout!");
  EXPECT_EQ(with(Status::ok, Status::unsupported), "fail: new unsupported!");
  EXPECT_EQ(with(Status::unsupported, Status::crashed), "fail: new crash!");
  EXPECT_EQ(with(Status::crashed, Status::crashed), "pass: pre-existing crash");
  EXPECT_EQ(with(Status::crashed, Status::ok), "pass: fixed crash");
  EXPECT_EQ(with(Status::unsupported, Status::ok), "pass: fixed unsupported");
  EXPECT_EQ(with(Status::unsupported, Status::unsupported), "pass:");
  report.workloads[0].is_suite = false;
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_THAT(not_tested(), AllOf(HasSubstr("--eltwise 8: unsupported on both sides"),
                                  HasSubstr("model as a whole")));
}

TEST_F(Verdict, AFlakyCrashIsShownAndDoesNotBlock) {
  report.cases[0].sides.candidate.flaky = {Status::crashed, "SIGBUS in execute"};
  EXPECT_EQ(judged(), "pass: flaky crash");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("SIGBUS"));
}

TEST_F(Verdict, ACrashThatTheBaselineHadOnceIsNotNew) {
  report.workloads[0].is_suite = true;
  report.cases[0].sides.baseline.flaky = {Status::crashed, "SIGBUS in execute"};
  report.cases[0].sides.candidate = side(Status::crashed);
  EXPECT_EQ(judged(), "pass: pre-existing crash");
}

TEST_F(Verdict, ASlowerWorkloadBlocks) {
  report.workloads[0].speed = speed(Change::slower, 0.95, 0.96, 0.97);
  EXPECT_EQ(judged(), "fail: new slower!");
  EXPECT_EQ(report.reason, "model is 4.2 % slower");
  EXPECT_EQ(report.findings[0].reproducer,
            "upgate compare 'prefix:old one' prefix:new --workload model");
}

TEST_F(Verdict, ASlowerCaseBlocksIfNamedOrHalfAsLongAgain) {
  report.cases[0].speed = speed(Change::slower, 0.69, 0.7, 0.71);
  EXPECT_EQ(judged(), "pass: new slower");
  report.cases[1].speed = speed(Change::slower, 0.59, 0.6, 0.61);
  EXPECT_EQ(judged(), "fail: new slower! new slower");
  EXPECT_THAT(report.findings[0].reproducer, testing::EndsWith("--case '--softmax 8x8'"));
  report.cases[0].named = true;
  EXPECT_EQ(judged(), "fail: new slower! new slower!");
}

TEST_F(Verdict, AWorkloadThatMayBeOverFivePercentSlowerIsUndecidedUnlessSomethingFails) {
  report.workloads[0].speed = speed(Change::inconclusive, 0.953, 1, 1.1);
  EXPECT_EQ(judged(), "pass:");
  report.workloads[0].speed = speed(Change::inconclusive, 0.952, 1, 1.1);
  EXPECT_EQ(judged(), "undecided:");
  report.workloads[0].sides = {};
  report.workloads[0].speed = {};
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_THAT(not_tested(), HasSubstr("the speed of model: the timing budget ended"));
  EXPECT_EQ(with(Status::ok, Status::crashed), "fail: new crash!");
}

TEST_F(Verdict, ASlowerLayerIsReproducedInThePassThatTimedIt) {
  report.cases[1].speed = speed(Change::slower, 0.79, 0.8, 0.81);
  report.cases[1].timed_in = "model";
  EXPECT_EQ(judged(), "pass: new slower");
  EXPECT_THAT(report.findings[0].reproducer, testing::EndsWith("--workload model"));
}

TEST_F(Verdict, APassSaysNotSlowerWhereThatIsAllThatIsKnown) {
  report.workloads[0].speed = speed(Change::inconclusive, 1.01, 1.019, 1.03);
  report.workloads[0].speed.threshold = 0.02;
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.reason, testing::EndsWith("not slower: model"));
}

TEST_F(Verdict, NothingRunIsUndecided) {
  report.cases[1].sides = {side(Status::not_run), side(Status::not_run)};
  EXPECT_EQ(with(Status::not_run, Status::not_run), "undecided:");
  EXPECT_THAT(report.reason, HasSubstr("nothing"));
}

TEST_F(Verdict, ABrokenBaselineIsUndecidedAndABrokenCandidateFails) {
  const core::InstallFacts broken{.fault = {{core::Kind::build, "a.cpp:1: error: no"}}};
  report.installs = {broken, {}};
  EXPECT_EQ(judged(), "undecided: fixed build");
  report.installs = {{}, broken};
  EXPECT_EQ(judged(), "fail: new build!");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("a.cpp:1: error: no"));
}

TEST_F(Verdict, APassWithoutTimingSaysSo) {
  report.timing.reset();
  report.workloads[0].sides = {};
  report.workloads[0].speed = {};
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.reason, HasSubstr("speed was not measured"));
}

TEST_F(Verdict, ABlockingFindingOfAnyKindFailsAndIsNamedInTheReason) {
  for (const auto& row : core::finding_kinds) {
    report.findings = {
        {.kind = row.kind, .blocking = true, .workload = "model", .case_id = "--sum 1"}};
    report.doubts = {{"it is odd"}};
    analysis::judge_again(report);
    EXPECT_EQ(report.verdict, core::Verdict::fail) << row.name;
    EXPECT_EQ(report.reason,
              "your workloads may be affected; elsewhere: " + row.in_headline.counted(1));
    report.findings[0].blocking = false;
    analysis::judge_again(report);
    EXPECT_EQ(report.verdict, core::Verdict::undecided) << row.name;
  }
}

TEST_F(Verdict, AFindingsIdDependsOnlyOnItsKindAndCase) {
  report.cases[0].speed = speed(Change::slower, 0.69, 0.7, 0.71);
  judged();
  const auto id = report.findings[0].id;
  report.command = {"other"};
  report.cases[0].speed = report.cases[1].speed = speed(Change::slower, 0.1, 0.2, 0.3);
  judged();
  EXPECT_EQ(report.findings[0].id, id);
  EXPECT_NE(report.findings[1].id, id);
}

}  // namespace
}  // namespace upgate::test
