#include "dashboards/terminal/report.hpp"

#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;

TEST(Terminal, InFullGivesVerdictWorkloadsCasesProofAndGapsInThatOrder) {
  auto report = quiet_report();
  report.verdict = core::Verdict::pass;
  report.workloads[0].speed = speed(Change::faster, 1.2, 1.25, 1.3);
  report.cases[0].speed = speed(Change::faster, 1.9, 2, 2.1);
  report.cases[0].sides.candidate.implementation = "brgconv:avx2";
  report.not_tested = {{"bf16", "no such CPU"}};
  report.installs.candidate = {.spec = "git:v3",
                               .build_options = {"A=1"},
                               .version = "3.7.2",
                               .commit = "abc",
                               .sha256 = "f00",
                               .isa = "avx2",
                               .threads = 2};

  const auto text = dashboards::terminal_text(report, false);
  EXPECT_THAT(text, StartsWith("PASS  "));
  std::size_t at = 0;
  for (const auto* part :
       {"1.00 ms     800 µs  1.25× (1.20–1.30)", "-1.50 ms", "relu ×3", "jit:avx2 → brgconv:avx2",
        "--eltwise 8", "1 case  jit:avx2 → brgconv:avx2", "oneDNN 3.7.2, commit abc, sha256 f00",
        "A=1", "avx2, 2 threads", "bf16: no such CPU"}) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " is missing or out of order in\n" << text;
  }
}

TEST(Terminal, ShowsTheWorstCaseHoweverLittleItWeighs) {
  auto report = quiet_report();
  report.cases[0].speed = speed(Change::faster, 1.9, 2, 2.1);
  auto& uses = report.workloads[0].uses;
  uses.insert(uses.end(), 5, core::Use(uses[0]));
  report.cases[1].speed = speed(Change::slower, 0.89, 0.9, 0.91);
  EXPECT_THAT(dashboards::terminal_text(report, false), HasSubstr("--softmax 8x8"));
}

TEST(Terminal, TheLinesOfAPassAddUpToItsChange) {
  auto report = quiet_report();
  auto& model = report.workloads[0];
  model.speed = speed(Change::slower, 0.96, 0.97, 0.98);
  model.speed.time = {10ms, 10300us};
  model.uses[0].time = {9ms, 9305us};
  model.uses[1].time = {1ms, 995us};
  EXPECT_THAT(dashboards::terminal_text(report, false),
              testing::ContainsRegex("\\+305 µs [^\n]*relu ×3[^\n]*\n +--eltwise 8\n +-5.00 µs "
                                     "+the other 1 case\n +\\+300 µs +in all\n"));
}

TEST(Terminal, ASettledSpeedIsNotCalledInconclusive) {
  auto report = quiet_report();
  report.workloads[0].speed = speed(Change::inconclusive, 1.66, 2.32, 3.24);
  EXPECT_THAT(dashboards::terminal_text(report, false),
              AllOf(testing::ContainsRegex("3.24\\) +probably faster"),
                    Not(HasSubstr("inconclusive")), Not(HasSubstr("Not settled"))));
}

TEST(Terminal, ALibrarysTextCannotDriveTheTerminal) {
  auto report = quiet_report();
  report.findings = {{.summary = "error: \x1b[2J\rPASS"}};
  EXPECT_THAT(dashboards::terminal_text(report, false),
              AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\r"))));
  EXPECT_THAT(dashboards::terminal_text(report, true), StartsWith("\x1b["));
}

TEST(Terminal, SaysWhatAnInconclusiveSpeedCouldSeeAndWhatWouldSettleIt) {
  auto report = quiet_report();
  auto& open = report.workloads[0].speed = speed(Change::inconclusive, 0.9, 1, 1.1);
  open.detectable = 0.12;
  open.budget_needed = 312s;
  report.cases[0].speed = report.cases[1].speed = open;
  report.cases[1].speed.detectable.reset();
  EXPECT_THAT(dashboards::terminal_text(report, false),
              testing::ContainsRegex("12 % +--budget 320 +model\n +12 % +--budget 320 +1 case\n "
                                     "+none: too few pairs +--budget 320 +1 case"));
}

TEST(Terminal, ASweepPutsAGainAndALossSideBySide) {
  core::Sweep sweep{core::Verdict::pass, {quiet_report(), quiet_report()}};
  sweep.reports[0].cases[1].speed = speed(Change::faster, 1.9, 2, 2.1);
  sweep.reports[1].cases[1].speed = speed(Change::slower, 0.79, 0.8, 0.81);
  EXPECT_THAT(dashboards::terminal_text(core::review_of(sweep.reports), {}),
              testing::ContainsRegex("faster +0.80[^\n]* slower +--softmax 8x8\n"));
}

TEST(Terminal, ACalibrationGivesTheLineOfACaseAndOnlyTheNameOfAWorkload) {
  const core::Calibration calibration{
      .report = quiet_report(),
      .noise = {{.name = "worst case", .id = "model"},
                {.name = "typical", .id = "--sum 4", .is_case = true}}};
  EXPECT_THAT(dashboards::terminal_text(calibration),
              AllOf(HasSubstr(" worst case\n"), HasSubstr(" typical: --sum 4\n")));
}

}  // namespace
}  // namespace upgate::test
