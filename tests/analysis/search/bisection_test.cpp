#include "analysis/search/bisection.hpp"

#include "tests/support/judging.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using analysis::Reading;
using core::Change;
using core::Status;

class Suspects : public Judging {
 protected:
  analysis::Suspect suspect(const core::Sides<core::Side>& sides, const core::Speed& change = {}) {
    report.cases[0].sides = sides;
    report.cases[0].speed = change;
    judged();
    return analysis::suspects_in(report).back();
  }
  Reading reading(const analysis::Suspect& of, const core::Side& probe,
                  const core::Speed& change = {}) {
    report.cases[0].sides.candidate = probe;
    report.cases[0].speed = change;
    return analysis::reading_of(of, report);
  }
  const core::Side ok = side(Status::ok), crashed = side(Status::crashed);
};

TEST_F(Suspects, AVersionThatFailsInAThirdWayOrOnlySometimesSaysNothing) {
  const auto crash = suspect({ok, crashed});
  EXPECT_EQ(reading(crash, ok), Reading::before);
  EXPECT_EQ(reading(crash, crashed), Reading::after);
  auto flaky = ok;
  flaky.failures = 1;
  for (const auto& other : {side(Status::wrong), side(Status::unsupported), core::Side{}, flaky})
    EXPECT_EQ(reading(crash, other), Reading::neither);

  const auto fix = suspect({crashed, ok});
  EXPECT_FALSE(fix.is_pursued) << "a workload's gains are worth no builds";
  EXPECT_EQ(reading(fix, ok), Reading::after);
  EXPECT_EQ(reading(suspect({side(Status::unsupported), crashed}), ok), Reading::before);
}

TEST_F(Suspects, ASlowdownIsReadAtHalfItsSizeAndConfirmedOnlyByAFinding) {
  const auto slower = suspect({ok, ok}, speed(Change::slower, 0.79, 0.8, 0.81));
  EXPECT_EQ(reading(slower, ok, speed(Change::inconclusive, 0.8, 0.91, 1)), Reading::before);
  EXPECT_EQ(reading(slower, ok, speed(Change::inconclusive, 0.8, 0.88, 1)), Reading::after);
  judged();
  EXPECT_FALSE(analysis::confirmed_by(slower, report));
  EXPECT_EQ(reading(slower, crashed), Reading::neither);
}

TEST_F(Suspects, ADriftThatNoStepShowsIsLeftOverAndMakesTheWholeUndecided) {
  analysis::ListedSteps steps;
  judged();
  EXPECT_THAT(steps.add_step(report, {"debian:a", "debian:b"}), IsEmpty());
  core::Bisection found;
  steps.conclude(found);
  EXPECT_EQ(found.verdict, core::Verdict::pass);

  (void)suspect({ok, ok}, speed(Change::slower, 0.9, 0.91, 0.92));
  ASSERT_EQ(steps.add_whole(report, {"debian:a", "debian:c"}).size(), 1U);
  found.changes.push_back({.limit = "gradual"});
  steps.conclude(found);
  EXPECT_EQ(found.verdict, core::Verdict::undecided);
  EXPECT_EQ(steps.add_step(report, {"debian:b", "debian:c"}).size(), 1U);
  EXPECT_THAT(steps.add_whole(report, {"debian:a", "debian:c"}), IsEmpty());
}

TEST(Bisections, AStoredOneReadsBackAsItWas) {
  const core::Transition change{.finding = {.kind = core::Kind::slower,
                                            .case_id = "--sum 4",
                                            .growth = 2,
                                            .cases = {"--sum 4"}},
                                .ends = {{"git:v1", "1.0"}, {"git:v2", "2.0"}},
                                .releases = core::Sides<std::string>{"git:v1", "git:v3"},
                                .commit_count = 1,
                                .commits = {{"abc", "Speed up sums", true}}};
  const auto stored = core::to_json(core::Bisection{.changes = {change, {.limit = "gradual"}},
                                                    .skipped = {{"git:v0", "it does not build"}},
                                                    .builds = 3});
  EXPECT_EQ(core::to_json(core::parse_bisection(stored)), stored);
  EXPECT_THROW((void)core::parse_bisection("[]"), util::InputError);
}

}  // namespace
}  // namespace upgate::test
