#include "analysis/timing/forecast.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

// Three pairs, whose standard deviation is `deviation`.
void observe(core::Result& result, double deviation) {
  result.observations.clear();
  for (const double log_ratio : {-deviation, 0.0, deviation})
    result.observations.push_back({.log_ratio = log_ratio, .timed = 500ms});
}

TEST(Noise, ANoisierCaseNeedsMorePairsAndTheBudgetCoversThemAll) {
  core::Calibration calibration{quiet_report()};
  auto& report = calibration.report;
  report.timing = 9s;
  observe(report.workloads[0], 0.001);
  observe(report.cases[0], 0.01);
  observe(report.cases[1], 0.1);
  report.cases[0].named = true;
  analysis::describe_noise(calibration);

  const auto& rows = calibration.noise;
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[3].name, "noisiest case");
  EXPECT_EQ(rows[3].id, "--softmax 8x8");
  EXPECT_DOUBLE_EQ(rows[3].deviation, 0.1);
  EXPECT_GT(rows[3].pairs_needed, 10 * rows[1].pairs_needed);
  EXPECT_NEAR(calibration.budget_needed.value_or(0s).count(),
              rows[0].pairs_needed + rows[1].pairs_needed + rows[3].pairs_needed, 1e-6)
      << "a pair took a second";
}

TEST(Noise, IsNotGuessedFromTooFewPairs) {
  core::Calibration calibration{quiet_report()};
  analysis::describe_noise(calibration);
  EXPECT_THAT(calibration.noise, IsEmpty());
  EXPECT_FALSE(calibration.budget_needed);
}

}  // namespace
}  // namespace upgate::test
