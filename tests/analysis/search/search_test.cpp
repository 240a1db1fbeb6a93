// The pure parts of bisect, recommend, shrink and the nightlies.
#include <random>

#include "analysis/search/bisection.hpp"
#include "analysis/search/recommendation.hpp"
#include "analysis/search/shrinking.hpp"
#include "analysis/verdict/nightly_changes.hpp"
#include "tests/support/judging.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using analysis::Bracket;
using analysis::Reading;
using core::Change;
using core::Status;

struct Bisected {
  std::vector<Bracket::Span> spans;
  std::size_t builds = 2;
};

// As a bisection does: each version that is built is read for all.
Bisected bisected(std::size_t last, const std::vector<std::size_t>& culprits,
                  const std::set<std::size_t>& unbuildable) {
  std::vector brackets(culprits.size(), Bracket(last));
  Bisected result;
  for (const auto& leader : brackets) {
    for (; const auto index = leader.next(); ++result.builds) {
      for (std::size_t each = 0; each < culprits.size(); ++each) {
        if (!brackets[each].wants(*index)) continue;
        brackets[each].record(*index, unbuildable.contains(*index) ? Reading::neither
                                      : *index >= culprits[each]   ? Reading::after
                                                                   : Reading::before);
      }
    }
    result.spans.push_back(leader.spans().back());
  }
  return result;
}

TEST(Brackets, NameAnyTwoCulpritsOf64In16BuildsThoughTheMiddleDoesNotBuild) {
  for (const auto& unbuildable :
       std::vector<std::set<std::size_t>>{{}, {31, 32}, {30, 31, 32, 33}, {10, 11, 12, 40}}) {
    const auto can_be_named = [&](auto at) {
      return !unbuildable.contains(at) && !unbuildable.contains(at - 1);
    };
    std::size_t most = 0;
    for (std::size_t one = 1; one < 64; ++one) {
      for (std::size_t two = 1; two < 64; ++two) {
        if (!can_be_named(one) || !can_be_named(two)) continue;
        const auto [spans, builds] = bisected(63, {one, two}, unbuildable);
        ASSERT_THAT(spans, ElementsAre(Bracket::Span{one - 1, one}, Bracket::Span{two - 1, two}));
        most = std::max(most, builds);
      }
    }
    EXPECT_LE(most, unbuildable.empty() ? 13U : 16U) << unbuildable.size();
  }
}

TEST(Brackets, GiveARangeAroundWhatDoesNotBuildAndLeaveALongRunAlone) {
  EXPECT_THAT(bisected(63, {21}, {20, 21, 22}).spans, ElementsAre(Bracket::Span{19, 23}));
  std::set<std::size_t> run;
  for (std::size_t index = 300; index < 700; ++index) run.insert(index);
  const auto beside = bisected(1000, {850}, run);
  EXPECT_THAT(beside.spans, ElementsAre(Bracket::Span{849, 850}));
  EXPECT_LE(beside.builds, 22U);
  const auto inside = bisected(1000, {500}, run);
  EXPECT_TRUE(inside.spans[0].low < 300 && inside.spans[0].high >= 700);
  EXPECT_LE(inside.builds, 20U);
}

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

class Recommending : public Judging {
 protected:
  // The baseline crashes at the named case.
  void offer(const std::string& version, double speedup, Status named = Status::crashed,
             bool is_release = true) {
    report = quiet_report();
    report.workloads[0].speed = speed(speedup < 0.95 ? Change::slower : Change::inconclusive,
                                      speedup - 0.02, speedup, speedup + 0.02);
    report.cases.push_back({{"--sum 4", {side(Status::crashed), side(named)}}, true});
    judged();
    offers.push_back({{"conda:" + version, version}, is_release, report});
  }
  std::string reason(const analysis::Demands& demands = {}) {
    found = analysis::recommend({"conda:1"}, offers, demands);
    return found.reason;
  }
  std::vector<analysis::Offer> offers;
  core::Recommendation found;
};

TEST_F(Recommending, TakesTheFastestAndAmongEqualsTheNewest) {
  offer("3.10", 1.3);
  offer("3.9", 1.31);
  offer("3.11", 1.1);
  offer("3.12", 0.8);
  offer("3.13", 2, Status::crashed, false);
  EXPECT_THAT(reason(), AllOf(StartsWith("take conda:3.10:"), HasSubstr("newest of 2")));
  EXPECT_THAT(found.choices[3].objections,
              ElementsAre("model is slower; --sum 4 is broken on both sides"));
  EXPECT_THAT(found.choices[4].objections, ElementsAre("it is no formal release"));
  EXPECT_THAT(reason({.takes_unreleased = true}), StartsWith("take conda:3.13:"));
}

TEST_F(Recommending, PutsFixesBeforeSpeedAndSaysWhenThereIsNone) {
  offer("3.1", 1.5);
  EXPECT_THAT(reason(), StartsWith("take conda:3.1:")) << "what was broken before does not block";
  EXPECT_EQ(reason({{"--sum 4"}}), "there is none to take; stay with conda:1");
  EXPECT_EQ(found.verdict, core::Verdict::fail);
  EXPECT_THAT(found.choices[0].objections, ElementsAre(HasSubstr("lacks the fix for --sum 4")));
  offer("3.2", 1, Status::ok);
  EXPECT_THAT(reason(), AllOf(StartsWith("take conda:3.2:"), HasSubstr("fixes 1 named case")));

  offers[1].report.verdict = core::Verdict::undecided;
  EXPECT_THAT(reason({{"--sum 4"}}), HasSubstr("conda:3.2 could not be judged"));
  EXPECT_EQ(found.verdict, core::Verdict::undecided);
  EXPECT_FALSE(found.chosen);
}

TEST_F(Recommending, AStoredRecommendationReadsBackAsItWas) {
  offer("3.1", 1.5);
  offer("3.2", 0.8);
  (void)reason();
  const auto stored = core::to_json(found);
  const auto read = core::parse_recommendation(stored);
  EXPECT_EQ(read.chosen, std::optional<std::size_t>(0));
  EXPECT_EQ(core::to_json(read), stored);

  found.choices[1].cells.pop_back();
  EXPECT_THROW((void)core::parse_recommendation(core::to_json(found)), util::InputError);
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

std::string shrunk(const char* line, const std::function<bool(const cases::Problem&)>& fails) {
  return analysis::shrink(cases::parse_case(line), [&](auto& each) { return fails(each.problem); })
      .id;
}

TEST(Shrinking, KeepsWhatTheFailureNeedsAndNothingElse) {
  EXPECT_EQ(
      shrunk("--matmul --dt=bf16 --stag=abdc --attr-post-ops=sum+relu+tanh 2x3x160x20:2x3x20x40",
             [](auto& problem) {
               const auto& dims = problem.destination.dims;
               return dims[dims.size() - 2] > 128 &&
                      std::ranges::count(problem.post_ops, "eltwise_relu",
                                         &cases::PostOp::algorithm) > 0;
             }),
      "--matmul --attr-post-ops=relu 129x1:1x1");
  EXPECT_EQ(shrunk("--conv --dir=BWD_W g2mb8ic64ih56oc128kh3sh2ph1",
                   [](auto& problem) {
                     return problem.backward() && problem.window.strides.back() == 2 &&
                            problem.channels % 16 == 0;
                   }),
            "--conv --dir=BWD_W mb1ic1ih1oc16oh1kh1sh2ph0");
  EXPECT_EQ(shrunk("--reorder --strides=64x1:64x1 9x31", [](auto&) { return true; }),
            "--reorder 1");
  EXPECT_EQ(shrunk("--eltwise 7x9", [](auto&) { return false; }), "--eltwise 7x9");
}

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
