#include "dashboards/html/waterfall.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using testing::DoubleNear;

TEST(Waterfall, ItGoesFromBaselineToCandidateByChangeOfImplementation) {
  const auto report = eventful_report();
  const auto waterfall =
      dashboards::waterfall_of(report, report.workloads[0]).value_or(dashboards::Waterfall{});
  const auto milliseconds = [](util::Nanoseconds time) { return util::Milliseconds(time).count(); };
  // Three calls of 1 ms take twice as long, and one takes half.
  ASSERT_EQ(waterfall.steps.size(), 2U);
  EXPECT_EQ(waterfall.steps[0].implementation.candidate, "ref:any");
  EXPECT_THAT(milliseconds(waterfall.steps[0].added), DoubleNear(3, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.steps[1].added), DoubleNear(-0.5, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.time.candidate), DoubleNear(8, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.unexplained), DoubleNear(0.5, 1e-9));
}

}  // namespace
}  // namespace upgate::test
