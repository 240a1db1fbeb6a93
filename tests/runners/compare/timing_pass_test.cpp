#include "runners/compare/passes.hpp"
#include "tests/support/fake_worker.hpp"
#include "tests/support/processes.hpp"
#include "workloads/builtin/model.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;
using core::Status;

// Counts the live workers whenever the timing moves on.
struct Census : util::Progress {
  explicit Census(std::string text) : marker(std::move(text)) {}
  void advance(double /*fraction*/) override {
    most = std::max(most, processes_with(marker).size());
  }

  std::string marker;
  std::size_t most = 0;
};

class TimingPass : public FakeWorker {
 protected:
  // A model of an eltwise and a softmax, and a sum beside it.
  core::Report timed(const Behaviours& baseline, const Behaviours& candidate,
                     std::chrono::duration<double> budget = 300s) {
    core::Workload model;
    workloads::expand_model("a | x -> y | --eltwise 8\nb | y -> z | --softmax 8x8",
                            {{"type", "f32"}}, model);
    auto cases = model.cases;
    cases.push_back(cases::parse_case("--sum 8"));
    core::Report report{.workloads = {{{.id = "model"}, "model", uses_of(model)}}};
    for (const auto& each : cases)
      report.cases.push_back({{each.id, {{Status::ok}, {Status::ok}}}});
    report.cases[0].sides.candidate.traced_time = traced_eltwise;
    report.cases[0].named = is_eltwise_named;
    Census census(folder.path());
    runners::time_all({worker(baseline), worker(candidate)}, cases, {model}, budget, 1, report,
                      census);
    most_workers = census.most;
    EXPECT_THAT(processes_with(folder.path()), IsEmpty());
    return report;
  }

  util::Nanoseconds traced_eltwise{};
  bool is_eltwise_named = false;
  std::size_t most_workers = 0;  // that were alive at once
};

TEST_F(TimingPass, TimingFindsEachSpeedAndStopsOnceAllAreSettled) {
  const auto report = timed({"softmax=8000"}, {"softmax=2000", "eltwise=4000"});
  EXPECT_EQ(report.workloads[0].speed.change, Change::faster);
  EXPECT_NEAR(report.workloads[0].speed.speedup.value_or(0), 1.5, 1e-9);
  EXPECT_EQ(report.cases[0].speed.change, Change::slower);
  EXPECT_NEAR(report.cases[0].speed.speedup.value_or(0), 0.25, 1e-9);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].observations.size(), 3U);
}

TEST_F(TimingPass, LayersAreTimedInsideTheirPassAndExplainIt) {
  const auto report = timed({}, {"eltwise-in-pass=3000"});
  const auto& model = report.workloads[0];
  EXPECT_NEAR(model.speed.speedup.value_or(0), 0.5, 1e-9);
  EXPECT_NEAR(report.cases[0].speed.speedup.value_or(0), 1.0 / 3, 1e-9);
  EXPECT_EQ(report.cases[0].timed_in, "model");
  EXPECT_EQ(report.cases[2].timed_in, "");
  EXPECT_NEAR(core::added_time(model.uses[0], {}).value_or(0ns).count(), 2000, 1e-6);
  EXPECT_NEAR(core::added_time(model.uses[1], {}).value_or(1ns).count(), 0, 1e-6);
}

TEST_F(TimingPass, ANamedLayerIsTimedAloneAndStillExplainsItsPass) {
  is_eltwise_named = true;
  const auto report = timed({}, {"eltwise-in-pass=3000"});
  EXPECT_EQ(report.cases[0].speed.speedup, 1);
  EXPECT_EQ(report.cases[0].timed_in, "");
  EXPECT_NEAR(core::added_time(report.workloads[0].uses[0], {}).value_or(0ns).count(), 2000, 1e-6);
}

TEST_F(TimingPass, AModelsLastPairHoldsItsMemoryOnlyIfThereIsPlenty) {
  (void)timed({}, {});
  EXPECT_EQ(most_workers, 4U);
  (void)timed({}, {"peak=1e15"});
  EXPECT_EQ(most_workers, 2U);
}

TEST_F(TimingPass, InterruptedBlocksDoNotCount) {
  EXPECT_EQ(timed({}, {"sum=interrupted"}).cases[2].speed.speedup, 1);
}

TEST_F(TimingPass, CreationFirstRunAndMemoryAreKeptApartFromSteadySpeed) {
  const auto report = timed({"creation=1e6"}, {"creation=4e6", "first-run=5e6", "peak=7000"});
  const auto& sum = report.cases[2];
  EXPECT_EQ(sum.speed.change, Change::equivalent);
  EXPECT_EQ(sum.creation.change, Change::slower);
  EXPECT_NEAR(sum.creation.speedup.value_or(0), 0.25, 1e-9);
  EXPECT_EQ(sum.first_run.change, Change::slower);
  EXPECT_EQ(report.workloads[0].sides.candidate.peak_memory, 7000);
  EXPECT_EQ(traced(worker({"scratchpad=512"})).scratchpad, 512);
}

TEST_F(TimingPass, ACrashDuringTimingIsBlamedOnItsCaseAndTheRestGoesOn) {
  const auto report = timed({}, {"eltwise=crash-in-block"});
  EXPECT_EQ(report.cases[0].sides.baseline.status, Status::ok);
  EXPECT_EQ(report.cases[0].sides.candidate.status, Status::crashed);
  EXPECT_FALSE(report.cases[0].speed.speedup);
  EXPECT_FALSE(report.workloads[0].speed.speedup);
  EXPECT_EQ(report.cases[1].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(TimingPass, ACrashDuringTimingIsLookedForOnBothSides) {
  const auto report = timed({"pass=crash-in-block"}, {"pass=crash-in-block"});
  EXPECT_EQ(report.workloads[0].sides.baseline.status, Status::crashed);
  EXPECT_EQ(report.workloads[0].sides.candidate.status, Status::crashed);
}

TEST_F(TimingPass, AFlakyCaseIsStillTimed) {
  const auto report = timed({}, {"sum=flaky-in-block"});
  EXPECT_TRUE(report.cases[2].sides.candidate.flaky);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(TimingPass, ACaseThatWouldEatTheBudgetComesLast) {
  traced_eltwise = 1h;
  const auto report = timed({"pass=crash"}, {"pass=crash", "eltwise=hang"}, 3s);
  EXPECT_EQ(report.cases[1].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(TimingPass, TheBudgetEndsABlockWithoutBlame) {
  const auto report = timed({}, {"pass=hang"}, 300ms);
  EXPECT_EQ(report.workloads[0].sides.candidate.status, Status::not_run);
  EXPECT_FALSE(report.workloads[0].speed.change);
}

}  // namespace
}  // namespace upgate::test
