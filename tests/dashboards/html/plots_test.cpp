#include <nlohmann/json.hpp>

#include "dashboards/html/plots.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using dashboards::View;
using testing::DoubleNear;

TEST(Plots, TheScaleIsLogarithmicAroundOneAndShowsWhereItCutsAnInterval) {
  const auto halved = speed(core::Change::slower, 0.45, 0.5, 0.55);
  const auto vague = speed(core::Change::inconclusive, 0.01, 1, 2);
  const dashboards::SpeedScale scale(std::array{&halved, &vague});
  EXPECT_EQ(scale.ticks().back()["label"], "4×");
  EXPECT_EQ(scale.plot(halved)["x"], "25.0%");
  EXPECT_EQ(scale.plot(vague)["x"], "50.0%");
  EXPECT_EQ(
      scale.plot(vague)["bar"],
      View({{"low", "0.0%"}, {"high", "75.0%"}, {"is_low_cut", true}, {"is_high_cut", false}}));
  EXPECT_TRUE(scale.plot({}).is_null());
}

TEST(Plots, AChartHoldsEveryMarkHoweverNearOrFarTheyAre) {
  for (const auto& [low, high] :
       {std::pair{5.0, 5.0}, {0.0, 0.0}, {0.0, 9.0}, {99.0, 101.0}, {3.0, 13.0}, {0.2, 7e11}}) {
    const auto chart =
        dashboards::Chart{{{"1", {{core::Which::baseline, low}, {core::Which::candidate, high}}}}}
            .view();
    EXPECT_THAT(chart["levels"].size(), AllOf(testing::Ge(2U), testing::Le(8U)))
        << low << " " << high;
    for (const auto* marks : {"baseline_marks", "candidate_marks"})
      EXPECT_THAT(std::stod(chart[marks][0].value("y", "")), DoubleNear(50, 50))
          << low << " " << high;
  }
}

}  // namespace
}  // namespace upgate::test
