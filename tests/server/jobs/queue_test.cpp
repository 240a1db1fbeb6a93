#include "server/jobs/queue.hpp"

#include "db/comparisons.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

// The queue runs on the test's clock. A lease is 60 s.
class Queueing : public testing::Test {
 protected:
  db::Id submit(const db::Job& job = {.target = "native"}) {
    return db::submit(database, {.jobs = {job}});
  }
  db::Job job(db::Id id) { return db::find_job(database, id).value_or(db::Job{}); }
  // The lease; empty if there was no job for it.
  std::string take(const core::RunnerFacts& runner) {
    return queue->take(runner).value_or(db::Job{}).lease;
  }
  void pass(std::chrono::seconds time) {
    queue->tick();
    now += time;
    queue->tick();
  }
  void restart() {
    queue = std::make_unique<server::Queue>(database, config, metrics, [this] { return now; });
  }
  void SetUp() override { restart(); }

  TemporaryFolder folder;
  db::Database database{folder / "upgate.db"};
  core::Config config = core::parse_config("[[target]]\nname = 'quiet'\nlabels = ['quiet']", "");
  server::Metrics metrics{config};
  db::Time now = db::now();
  std::unique_ptr<server::Queue> queue;
  const core::RunnerFacts one{"1", "one", "x86_64", "", {"avx2"}, {}, true};
  const core::RunnerFacts two{"2", "two", "x86_64", "", {"avx512_core"}, {"quiet", "internal"}};
  const core::RunnerFacts arm{"3", "arm", "aarch64"};
};

TEST_F(Queueing, ABackgroundJobGivesWayOnceAnotherHasWaitedForItsRunner) {
  const auto search = submit({.target = "native", .is_background = true});
  const auto lease = take(one);
  submit({.target = "native", .is_background = true});
  submit({.target = "quiet"});
  pass(20s);
  queue->heartbeat(search, lease, one, {});
  EXPECT_EQ(job(search).state, "running") << "neither is a comparison for this runner";

  const auto urgent = submit();
  now = job(urgent).queued + 14s;
  queue->heartbeat(search, lease, one, {});
  pass(1s);
  EXPECT_THAT(error_of<db::Conflict>([&] { queue->heartbeat(search, lease, one, {}); }),
              HasSubstr("gave way"));
  EXPECT_EQ(job(search).failures, 0);
  const auto taken = take(one);
  EXPECT_EQ(taken, job(urgent).lease);
  queue->finish(urgent, taken, "pass", "");
  EXPECT_EQ(queue->take(one).value_or(db::Job{}).id, search);
}

TEST_F(Queueing, ARunnerThatLostItsLeaseToAnotherIsFencedOut) {
  const auto id = submit();
  const auto old = take(one);
  pass(50s);
  queue->heartbeat(id, old, one, {});
  pass(50s);
  EXPECT_EQ(take(two), "") << "the heartbeat kept it";
  pass(11s);
  const auto fresh = take(two);
  ASSERT_NE(fresh, "");
  EXPECT_THROW(queue->heartbeat(id, old, one, {}), db::Conflict);
  EXPECT_THROW(queue->finish(id, old, "pass", ""), db::Conflict);
  EXPECT_THROW(queue->release(id, old, {}), db::Conflict);
  EXPECT_TRUE(queue->finish(id, fresh, "fail", ""));
  EXPECT_THROW(queue->finish(id, old, "pass", ""), db::Conflict);
  EXPECT_EQ(job(id).verdict, "fail");
}

TEST_F(Queueing, ALateReportCountsIfNobodyTookTheJob) {
  const auto id = submit();
  const auto lease = take(one);
  pass(61s);
  EXPECT_EQ(job(id).state, "queued");
  EXPECT_TRUE(queue->finish(id, lease, "pass", ""));
}

TEST_F(Queueing, ARunnerThatKeepsTryingToDeliverIsNotSilent) {
  const auto id = submit();
  const auto lease = take(one);
  const auto behind = submit();
  for (int minute = 0; minute < 20; ++minute) {
    queue->note_contact(job(id), lease);
    pass(59s);
  }
  EXPECT_EQ(job(id).state, "running");
  EXPECT_EQ(job(behind).state, "queued");
  queue->note_contact(job(id), "another lease");
  pass(2s);
  EXPECT_EQ(job(id).state, "queued");
}

TEST_F(Queueing, AnOutageOfTheServerCostsNoLease) {
  const auto id = submit();
  take(one);
  now += 1h;
  restart();
  pass(59s);
  EXPECT_EQ(job(id).state, "running");
}

TEST_F(Queueing, AFailingMachineIsRetriedElsewhereAndNeverFailsTheCandidate) {
  const auto id = submit();
  const core::Abandonment failure{core::Cause::infrastructure, "no space left"};
  queue->release(id, take(one), failure);
  EXPECT_EQ(take(two), "") << "it waits a little";
  pass(15s);
  EXPECT_EQ(take(one), "") << "another is about";
  queue->release(id, take(two), failure);
  pass(30s);
  queue->release(id, take(one), {core::Cause::shutdown, "this one does not count"});
  queue->release(id, take(two), failure);
  EXPECT_EQ(job(id).state, "not-run");
  EXPECT_EQ(job(id).failures, 3);
  EXPECT_EQ(db::find_comparison(database, id).value_or(db::Comparison{}).verdict, "undecided");
}

TEST_F(Queueing, ARunnerThatRestartedNeedNotWaitForItsOldLease) {
  submit();
  const auto old = take(one);
  EXPECT_EQ(take(one), "");
  EXPECT_THAT(take(one), AllOf(Not(old), Not("")));
}

TEST_F(Queueing, AJobGoesOnlyToARunnerWithItsLabelsIsaAndArchitecture) {
  for (const auto& needy : {db::Job{.target = "quiet"},
                            {.target = "native", .labels = {"internal"}},
                            {.target = "x86-64", .isa = "avx512_core"}}) {
    const auto id = submit(needy);
    EXPECT_EQ(take(one) + take(arm), "");
    EXPECT_THROW((void)queue->take(one, id), db::Conflict);
    EXPECT_TRUE(queue->finish(id, take(two), "pass", ""));
  }
}

TEST_F(Queueing, RealHardwareGoesBeforeAnEmulatorWhileItIsThere) {
  take(arm);
  const auto first = submit({.target = "aarch64"});
  EXPECT_EQ(take(one) + take(two), "");
  queue->finish(first, take(arm), "pass", "");
  submit({.target = "aarch64"});
  pass(61s);
  EXPECT_EQ(take(two), "");
  EXPECT_NE(take(one), "");
}

TEST_F(Queueing, AJobWaitsForABusyRunnerAndNotForOneThatNeverComes) {
  const auto busy = submit();
  const auto lease = take(one);
  const auto behind = submit();
  const auto stranded = submit({.target = "quiet"});
  pass(1s);
  EXPECT_EQ(queue->activity_of(job(stranded)).text, "Waiting for a runner labelled quiet");
  for (int minute = 0; minute < 20; ++minute) {
    queue->heartbeat(busy, lease, one, {});
    pass(59s);
  }
  EXPECT_EQ(job(behind).state, "queued");
  EXPECT_EQ(job(stranded).state, "not-run");
  EXPECT_EQ(job(stranded).cause, "no-runner");
}

}  // namespace
}  // namespace upgate::test
