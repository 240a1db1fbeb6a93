#include "runners/worker/launch.hpp"

#include "tests/support/fake_worker.hpp"
#include "tests/support/processes.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Status;

TEST_F(FakeWorker, ACrashNamesItsSignalStepAndImplementation) {
  const auto side = traced(worker({"eltwise=crash"}));
  EXPECT_EQ(side.status, Status::crashed);
  EXPECT_EQ(side.detail, "SIGSEGV in execute");
  EXPECT_EQ(side.implementation, "fake:eltwise");
}

TEST_F(FakeWorker, AnAbortAtExitIsACrash) {
  EXPECT_EQ(traced(worker({"eltwise=abort-at-exit"})).detail, "SIGABRT in exit");
}

TEST_F(FakeWorker, ACrashThatDoesNotComeAgainIsFlaky) {
  const auto side = traced(worker({"eltwise=flaky"}));
  EXPECT_EQ(side.status, Status::ok);
  EXPECT_TRUE(side.flaky);
}

TEST_F(FakeWorker, AHangIsATimeoutAndLeavesNoProcess) {
  auto hanging = worker({"eltwise=hang"});
  hanging.timeout = 500ms;
  EXPECT_EQ(traced(hanging).status, Status::timeout);
  EXPECT_THAT(processes_with(folder.path()), IsEmpty());
}

TEST_F(FakeWorker, ARefusalIsUnsupported) {
  EXPECT_EQ(traced(worker({"eltwise=refuse"})).status, Status::unsupported);
}

TEST_F(FakeWorker, APrimitiveThatTheBuildLeavesOutIsNotLost) {
  auto subset = worker({"eltwise=refuse"});
  subset.build_options = {"DNNL_ENABLE_PRIMITIVE=MATMUL;REORDER"};
  EXPECT_EQ(traced(subset).refusal, core::protocol::Refusal::not_built);
  subset.build_options = {"DNNL_ENABLE_PRIMITIVE=ELTWISE;REORDER"};
  EXPECT_EQ(traced(subset).refusal, core::protocol::Refusal::unimplemented);
}

TEST_F(FakeWorker, ARefusalKeepsItsKindUntilItIsForgotten) {
  runners::Launch launch(worker({"sum=jam"}));
  EXPECT_FALSE(launch.ask(core::protocol::Check{cases::parse_case("--sum 8").problem}));
  EXPECT_EQ(launch.refusal(), core::protocol::Refusal::error);
  launch.forget_refusal();
  EXPECT_FALSE(launch.refusal() || launch.failure());
}

TEST_F(FakeWorker, NonsenseIsNeverATime) {
  for (const auto* lie :
       {"eltwise=garble", "eltwise=0", "eltwise=-5", "eltwise=nan", "eltwise=silent"}) {
    EXPECT_EQ(traced(worker({lie})).status, Status::crashed) << lie;
  }
}

TEST_F(FakeWorker, AnotherLibraryThanTheIntendedIsRefused) {
  EXPECT_THAT(error_of([&] { return traced(worker({"library=/bin/sh"})); }),
              HasSubstr("loaded '/bin/sh' instead of"));
}

TEST_F(FakeWorker, IsStoppedWhileIdle) {
  runners::Launch launch(worker({}));
  ASSERT_TRUE(launch.ask(core::protocol::Chain{}));
  EXPECT_THAT(processes_with(folder.path()), ElementsAre(testing::Field(&Process::state, 'T')));
}

}  // namespace
}  // namespace upgate::test
