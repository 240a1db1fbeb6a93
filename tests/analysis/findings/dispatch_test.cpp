// Findings from creation alone, and from counts of instructions.
#include "analysis/findings/findings.hpp"
#include "analysis/verdict/nightly_changes.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {

class Dispatch : public JudgingASuite {
 protected:
  Dispatch() {
    report.dispatch_only = true;
    report.target = "x86-64:zen4";
    report.timing.reset();
    report.workloads[0].speed = {};
    for (auto& result : report.cases) result = {{result.id, {fast, fast}}};
    add("--pool 1", fast, fast);
  }

  static core::Side created(const char* implementation) {
    return {.implementation = implementation, .created = true};
  }

  core::Side fast = created("jit"), slow = created("ref:any");
};

TEST_F(Dispatch, APassNeedsEachCaseOfAModelCreatedAndSaysThatNothingRan) {
  report.explored = {.cases = 100};
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.reason,
              AllOf(testing::EndsWith("nothing was executed"), Not(HasSubstr("wrong"))));
  EXPECT_EQ(report.performance_only, std::nullopt);
  report.cases[0].sides.candidate = {};
  EXPECT_EQ(judged(), "undecided:");
}

TEST_F(Dispatch, AFallbackBlocksOnlyWhereTheCaseIsInUse) {
  add("--conv 1", fast, slow);
  EXPECT_EQ(judged(), "pass: new fallback");
  report.workloads.back().uses.back().networks = {"vgg11"};
  EXPECT_EQ(judged(), "fail: new fallback!");
  report.workloads.back().uses.back().networks.clear();
  report.cases[0].sides.candidate = slow;
  EXPECT_EQ(judged(), "fail: new fallback! new fallback");
  EXPECT_EQ(judged_by("[block]\nfallback = false"), "pass: new fallback new fallback");
}

TEST_F(Dispatch, AnOverviewKnowsWhatWasCreated) {
  report.cases[1].sides.candidate = slow;
  const auto overview = core::parse_report(core::overview_json(report));
  EXPECT_TRUE(overview.dispatch_only);
  EXPECT_TRUE(overview.cases[1].has_switched());
}

TEST_F(Dispatch, ANightlySaysWhenAFallbackIsGone) {
  analysis::NotifiedState notified;
  const auto changes_with = [&](const core::Side& candidate) {
    report.cases[0].sides.candidate = candidate;
    judged();
    return analysis::nightly_changes({.report = report}, notified);
  };
  EXPECT_THAT(changes_with(slow), ElementsAre("new: fallback --eltwise 8"));
  EXPECT_THAT(changes_with(fast), ElementsAre("gone: fallback --eltwise 8"));
}

TEST_F(Dispatch, AReferenceThatCallsFastKernelsIsNoFallback) {
  for (const auto* id : {"--rnn 1", "--sum 1", "--concat 1"}) add(id, fast, slow).named = true;
  EXPECT_EQ(judged(), "pass:");
}

TEST_F(Dispatch, OtherCpusAddEachNewFindingOnceAndNoneThatTheHostHas) {
  const core::Side lost{.status = core::Status::unsupported};
  report.cases[0].sides.candidate = slow;
  report.cases[1].sides.candidate = lost;
  add("--conv 1", slow, fast);
  const auto zen4 = analysis::summary_for_other_cpu(report);
  EXPECT_EQ(std::tie(zen4.created, zen4.switched, zen4.fallbacks, zen4.lost, zen4.fixed),
            std::tuple(3, 2, 1, 1, 1));
  report.target = "x86-64:zen5";
  const auto zen5 = analysis::summary_for_other_cpu(report);

  report = quiet_report();
  report.cases[1].sides.candidate = lost;
  report.other_cpus = {zen4, zen5};
  ASSERT_EQ(judged(), "fail: new unsupported! new fallback!");
  EXPECT_THAT(report.findings[0].targets, IsEmpty());
  EXPECT_THAT(report.findings[1].targets, ElementsAre("x86-64:zen4", "x86-64:zen5"));

  report.workloads[0].facts.is_private = true;
  EXPECT_THAT(core::public_part(report).findings[1].reproducer,
              AllOf(HasSubstr("--target x86-64:zen4"), Not(HasSubstr("eltwise"))));
}

using Instructions = Judging;

TEST_F(Instructions, OverTwiceAsManyIsAFindingThatDoesNotBlock) {
  auto& [baseline, candidate] = report.cases[0].sides;
  baseline.instructions = 1'000'000;
  candidate.instructions = 2'000'000;
  EXPECT_EQ(judged(), "pass:");
  candidate.instructions = 50'000'000;
  EXPECT_EQ(judged(), "pass: new instructions");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("50.00× the instructions"));
}

}  // namespace
}  // namespace upgate::test
