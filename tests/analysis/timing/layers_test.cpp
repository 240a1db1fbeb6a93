#include "analysis/timing/layers.hpp"

#include <cmath>

#include "tests/support/common.hpp"
#include "util/ranges.hpp"

namespace upgate::test {
namespace {
using analysis::LayerTimes;

// Three layers, of which the first and the last are one case.
const std::vector case_of_layer{0, 1, 0};
const LayerTimes quiet_run{{{100us, 150us}}, {{400us, 200us}}, {{300us, 450us}}};

TEST(Layers, APassIsTheSumOfItsCalls) {
  const auto pass = analysis::observe_pass(std::vector(3, quiet_run), case_of_layer);
  EXPECT_NEAR(pass.whole.time.baseline / 1us, 800, 1e-9);
  EXPECT_NEAR(pass.whole.time.candidate / 1us, 800, 1e-9);
  EXPECT_NEAR(pass.cases[0].time.baseline / 1us, 200, 1e-9);
  EXPECT_NEAR(pass.cases[0].log_ratio, -std::log(1.5), 1e-12);
  EXPECT_NEAR(pass.cases[1].log_ratio, std::log(2), 1e-12);
  EXPECT_EQ(pass.whole.timed, 4800us);
  EXPECT_EQ(pass.cases[0].timed, 0us) << "the time would be counted twice";
}

TEST(Layers, TheFirstRunAndInterruptionsMoveNothing) {
  std::vector runs(4, quiet_run);
  for (auto& layer : runs[0]) layer.time.candidate += 50ms;
  runs[1][0].time.baseline += 3ms;
  runs[2][1].time.candidate += 3ms;
  runs[3][2].time.candidate += 3ms;
  const auto pass = analysis::observe_pass(runs, case_of_layer);
  EXPECT_NEAR(pass.whole.log_ratio, 0, 1e-12) << "although no run was undisturbed";
  EXPECT_EQ(pass.whole.first_run.candidate, 150800us);
  EXPECT_EQ(pass.cases[0].first_run.candidate, 50150us);
}

// A neighbour takes the CPU for 4 ms at a time. The candidate takes half as long again.
TEST(Layers, WaitingForTheCpuDoesNotDiluteAChange) {
  const auto log_ratio = [](const LayerTimes& of_layer) {
    const auto runs = util::map(of_layer, [](auto& time) { return LayerTimes{time}; });
    return analysis::observe_pass(runs, std::vector{0}).whole.log_ratio;
  };
  const analysis::LayerTime waited{{6ms, 7ms}, true};
  EXPECT_NEAR(log_ratio({waited, waited, {{2ms, 3ms}}, waited, waited}), -std::log(1.5), 1e-12);
  const analysis::LayerTime once{{9ms, 11.5ms}, true};
  EXPECT_NEAR(log_ratio({once, once, once, {{9ms, 15.5ms}, true}, {{13ms, 21.5ms}, true}}),
              -std::log(1.5), 1e-12)
      << "never undisturbed, so the means count";
}

TEST(Layers, TheirGainsAndLossesAddUpToTheChangeOfThePass) {
  auto drifted = quiet_run;
  drifted[1].time = {900us, 500us};
  std::vector<analysis::PassObservation> pairs;
  for (const auto& run : {quiet_run, drifted})
    pairs.push_back(analysis::observe_pass(std::vector(3, run), case_of_layer));
  core::WorkloadResult workload{{}, "model", {{"first", 2}, {"second", 1}}};
  workload.speed = {.speedup = 1.08, .time = {{1050us, 950us}}};
  analysis::apportion(pairs, workload);

  const auto whole = workload.speed.time.value_or(core::Sides<util::Nanoseconds>{});
  EXPECT_NEAR(whole.baseline / whole.candidate, 1.08, 1e-12);
  const auto loss = core::added_time(workload.uses[0], {}).value_or(0us);
  const auto gain = core::added_time(workload.uses[1], {}).value_or(0us);
  EXPECT_NEAR(loss / 1us, 200, 15);
  EXPECT_NEAR((loss + gain) / (whole.candidate - whole.baseline), 1, 1e-12);
}

}  // namespace
}  // namespace upgate::test
