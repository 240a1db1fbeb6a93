#include "analysis/verdict/policy.hpp"

#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using analysis::policy::threshold_of;
using core::Change;
using Policy = Judging;

TEST_F(Policy, TheLastOverrideThatMatchesSetsTheThreshold) {
  judged_by(R"(
thresholds.case = 6
override = [{workload = "model", threshold = 4},
            {workload = "mod*", case = "*", threshold = 8},
            {case = "--softmax *", threshold = 20},
            {workload = "bert", case = "*", threshold = 30}])");
  EXPECT_EQ(threshold_of(report, report.workloads[0]), 0.04);
  EXPECT_EQ(threshold_of(report, report.cases[0]), 0.08);
  EXPECT_EQ(threshold_of(report, report.cases[1]), 0.2);
  EXPECT_THAT(report.unused_policy, ElementsAre(HasSubstr("line 6 matches nothing")));
}

TEST_F(Policy, SaysWhichSlowdownsBlock) {
  report.cases[0].speed = speed(Change::slower, 0.79, 0.8, 0.81);
  EXPECT_EQ(judged(), "pass: new slower");
  EXPECT_EQ(judged_by("block.slower-case = '20%'"), "fail: new slower!");
  EXPECT_EQ(judged_by("block.slower-case = '30%'"), "pass: new slower");
  report.cases[0].named = true;
  EXPECT_EQ(judged(), "fail: new slower!");
  EXPECT_EQ(judged_by("block.slower-named-case = false"), "pass: new slower");
}

TEST_F(Policy, ACrashThatIsLetThroughIsStillSaid) {
  report.workloads[0].is_suite = true;
  report.cases[0].sides.candidate = side(core::Status::crashed);
  EXPECT_EQ(judged_by("block.crash = false"), "pass: new crash");
  EXPECT_THAT(report.reason, StartsWith("the policy lets through 1 new failure"));
}

TEST_F(Policy, AFailAPassAndTheScopeCountFailuresAndLostCasesAlike) {
  report.checking = util::Seconds(1);
  report.workloads[0].is_suite = true;
  report.cases[0].sides.candidate = side(core::Status::crashed);
  const auto lost = [](const char* id, const Strings& cases) {
    return core::Finding{.kind = core::Kind::unsupported,
                         .id = id,
                         .blocking = true,
                         .case_id = cases[0],
                         .cause = id,
                         .cases = cases};
  };
  report.other_cpus = {{.findings = {lost("unsupported-1", {"--lrn 1", "--lrn 2", "--lrn 3"})}},
                       {.findings = {lost("unsupported-2", {"--lrn 2", "--lrn 3"})}}};
  judged();
  EXPECT_THAT(report.reason, HasSubstr("1 new crash, 3 lost cases"));
  EXPECT_EQ(report.scope, "Not performance only: it brings 1 new failure, loses 3 cases.");
  for (auto& cpu : report.other_cpus) cpu.findings[0].blocking = false;
  judged_by("block.crash = false");
  EXPECT_THAT(report.reason, StartsWith("the policy lets through 1 new failure and 3 lost cases"));
}

TEST_F(Policy, AnAcceptedSlowdownPassesWithItsReasonUpToItsLimit) {
  const auto* policy = "[[accept]]\nworkload = 'model'\nup-to = 30\nreason = 'more exact'";
  report.workloads[0].speed = speed(Change::slower, 0.79, 0.8, 0.81);
  EXPECT_EQ(judged_by(policy), "pass: new slower");
  EXPECT_EQ(report.findings[0].accepted, "more exact");
  report.workloads[0].speed = speed(Change::slower, 0.7, 0.8, 0.9);
  EXPECT_EQ(judged(), "undecided: new slower");
  EXPECT_THAT(report.reason, HasSubstr("may still be over 30 % slower"));
  report.workloads[0].speed = speed(Change::slower, 0.69, 0.7, 0.71);
  EXPECT_EQ(judged(), "fail: new slower!");
}

TEST_F(Policy, AnAcceptedSlowdownHidesNoCrashUnlessItsIdIsGiven) {
  report.workloads[0].is_suite = true;
  report.cases[0].sides.candidate = side(core::Status::crashed);
  EXPECT_EQ(judged_by("[[accept]]\ncase = '--eltwise *'\nreason = 'known'"), "fail: new crash!");
  EXPECT_THAT(report.unused_policy, ElementsAre(HasSubstr("matches no finding")));
  EXPECT_EQ(judged_by("[[accept]]\nreason = 'known'\nid = '" + report.findings[0].id + "'"),
            "pass: new crash");
}

TEST_F(Policy, NeverPassesACandidateThatDoesNotBuild) {
  report.installs.candidate.fault = {core::Kind::build, "error"};
  EXPECT_EQ(judged_by("block.build = false"), "undecided: new build");
}

TEST(Sweep, HasTheWorstVerdictOfItsReports) {
  using enum core::Verdict;
  core::Sweep sweep;
  for (const auto next : {pass, undecided, fail}) {
    sweep.reports.insert(sweep.reports.begin(), {{.verdict = next}, {.verdict = pass}});
    analysis::judge(sweep);
    EXPECT_EQ(sweep.verdict, next);
  }
}

}  // namespace
}  // namespace upgate::test
