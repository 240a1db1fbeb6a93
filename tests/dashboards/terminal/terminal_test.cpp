#include "dashboards/terminal/report.hpp"

#include <sstream>

#include "dashboards/terminal/progress.hpp"
#include "dashboards/wording/figures.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;

TEST(Terminal, GivesVerdictWorkloadsCasesGapsAndProofInThatOrder) {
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
        "--eltwise 8", "1 case  jit:avx2 → brgconv:avx2", "bf16: no such CPU",
        "oneDNN 3.7.2, commit abc, sha256 f00", "A=1", "avx2, 2 threads"}) {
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
  EXPECT_THAT(dashboards::terminal_text(sweep, false),
              testing::ContainsRegex("faster +0.80[^\n]* slower +--softmax 8x8\n\n==="));
}

TEST(Figures, HaveThreeDigits) {
  EXPECT_EQ(dashboards::time_text(999.7us), "1.00 ms");
  EXPECT_EQ(dashboards::time_text(-12345ns), "-12.3 µs");
  EXPECT_EQ(dashboards::span_text(200s), "3 min 20 s");
  EXPECT_EQ(core::speedup_text(speed(Change::slower, 0.00051, 0.00053, 0.00055)),
            "0.00053× (0.00051–0.00055)");
}

std::string progress_output(std::optional<int> columns) {
  std::ostringstream stream;
  dashboards::ProgressDisplay::Clock::time_point now;
  {
    dashboards::ProgressDisplay progress(stream, columns, [&] { return now; });
    progress.begin("Timing");
    now += 30s;
    progress.advance(0.25);
    progress.advance(0.26);
  }
  return stream.str();
}

TEST(Progress, IsPlainLinesInALog) {
  EXPECT_EQ(progress_output({}), "Timing\nTiming: 25 %, about 1 min 30 s left\n");
}

TEST(Progress, IsABarThatIsErasedOnATerminal) {
  EXPECT_EQ(
      progress_output(80),
      "\r\x1b[KTiming\r\x1b[KTiming [#####...............] 25 %, about 1 min 30 s left\r\x1b[K");
}

}  // namespace
}  // namespace upgate::test
