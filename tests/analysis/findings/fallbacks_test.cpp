#include "analysis/findings/findings.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;
using core::Depth;
using Fallbacks = JudgingASuite;

TEST_F(Fallbacks, TheLongestCaseOfAFallbackIsTimedAndConfirmsItWithoutBlocking) {
  add("--sum 1", ok, on_reference).sides.candidate.traced_time = 1ms;
  auto& longest = add("--sum 2", ok, on_reference);
  longest.sides.candidate.traced_time = 2ms;
  analysis::choose_probes(report);
  EXPECT_EQ(report.cases[2].depth, Depth::checked);
  EXPECT_EQ(longest.depth, Depth::probed);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(report.not_tested.at(0).what, "2 cases that fell to a reference implementation");

  longest.speed = speed(Change::equivalent, 0.99, 1, 1.01);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.not_tested, IsEmpty());
  longest.speed = speed(Change::slower, 0.09, 0.1, 0.11);
  EXPECT_EQ(judged(), "pass: new fallback");
  EXPECT_EQ(judged_by("[block]\nfallback = true"), "fail: new fallback!");
}

}  // namespace
}  // namespace upgate::test
