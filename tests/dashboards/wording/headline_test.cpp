#include "dashboards/wording/headline.hpp"

#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {

TEST(Headline, CallsSpeedUnchangedOnlyWhereThatWasMeasured) {
  auto report = quiet_report();
  report.verdict = core::Verdict::pass;
  const auto line = [&] { return dashboards::headline(core::Outcome{.report = report}); };
  EXPECT_EQ(line(), "No new crash or wrong result; speed of workloads unchanged");
  report.workloads[0].speed = speed(core::Change::inconclusive, 1.66, 2.32, 3.24);
  EXPECT_THAT(line(), HasSubstr("workloads not slower"));
  report.workloads[0].speed = speed(core::Change::inconclusive, 0.3, 0.4, 0.6);
  EXPECT_THAT(line(), HasSubstr("1 workload probably slower"));
  report.workloads[0].speed = speed(core::Change::inconclusive, 0.9, 1, 1.1);
  EXPECT_THAT(line(), HasSubstr("speed of workloads inconclusive"));
  report.workloads.clear();
  report.cases[0] = {{}, true};
  EXPECT_THAT(line(), HasSubstr("speed not measured"));
  report.cases[0].speed = speed(core::Change::faster, 1.5, 2, 2.5);
  EXPECT_THAT(line(), HasSubstr("1 named case faster"));
}

TEST(Headline, ANameKeepsItsCaseEvenIfItReadsLikeUpgatesWords) {
  auto report = quiet_report();
  report.verdict = core::Verdict::pass;
  report.workloads[0].name = "the model";
  report.workloads[0].speed = speed(core::Change::faster, 1.5, 2, 2.5);
  EXPECT_EQ(dashboards::headline(core::Outcome{.report = report}),
            "the model 2.00× faster (1.50–2.50); no new crash or wrong result");
}

}  // namespace
}  // namespace upgate::test
