#include "analysis/verdict/nightly_changes.hpp"

#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using core::Change;
using core::Status;

class NightlyChanges : public Judging {
 protected:
  std::vector<std::string> tonight() {
    report.checking = std::chrono::seconds(1);
    judged();
    return analysis::nightly_changes({.report = report}, notified);
  }
  analysis::NotifiedState notified;
};

TEST_F(NightlyChanges, AFindingIsToldWhenItComesAndWhenItIsMeasuredToBeGone) {
  EXPECT_THAT(tonight(), IsEmpty());
  auto& pass = report.workloads[0].speed;
  pass = speed(Change::slower, 0.8, 0.85, 0.9);
  EXPECT_THAT(tonight(), ElementsAre("new: slower model"));
  EXPECT_THAT(tonight(), IsEmpty());
  pass = speed(Change::inconclusive, 0.7, 0.9, 1.1);
  EXPECT_THAT(tonight(), IsEmpty()) << "a noisy night";
  EXPECT_THAT(analysis::nightly_changes({.obstacle = "no runner"}, notified),
              ElementsAre("not compared: no runner"));
  EXPECT_THAT(analysis::nightly_changes({.obstacle = "still none"}, notified), IsEmpty());
  pass = speed(Change::equivalent, 0.99, 1, 1.01);
  EXPECT_THAT(tonight(), ElementsAre("compared again", "gone: slower model"));
}

TEST_F(NightlyChanges, ACrashIsNotGoneBecauseTheHeadDoesNotBuild) {
  report.cases[0].sides.candidate = side(Status::crashed);
  EXPECT_THAT(tonight(), ElementsAre("new: crash --eltwise 8"));
  for (auto& result : report.cases) result.sides = {};
  report.installs.candidate.fault = {core::Kind::build, "error"};
  EXPECT_THAT(tonight(), ElementsAre("new: build"));
}

}  // namespace
}  // namespace upgate::test
