#include "dashboards/wording/headline.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

core::Outcome job(const char* name, core::Verdict verdict, const char* reason) {
  return {name, name, core::Report{.verdict = verdict, .reason = reason}};
}

TEST(Headline, OfOneJobIsItsReason) {
  EXPECT_EQ(
      dashboards::headline({.verdict = core::Verdict::fail,
                            .outcomes = {job("x86", core::Verdict::fail, "bert is 35 % slower")}}),
      "bert is 35 % slower");
}

TEST(Headline, OfSeveralJobsGivesEachDecidingReasonOnceAndNamesThoseWithoutAVerdict) {
  core::Review review{.verdict = core::Verdict::fail,
                      .outcomes = {job("a", core::Verdict::fail, "1 new crash"),
                                   job("b", core::Verdict::pass, "fine"),
                                   job("c", core::Verdict::fail, "1 new crash"),
                                   job("d", core::Verdict::fail, "1 new hang"),
                                   job("e", core::Verdict::undecided, "noise"),
                                   {"f", "f"},
                                   {"g", "g", {}, "no runner came"}}};
  EXPECT_EQ(dashboards::headline(review),
            "a, c: 1 new crash. d: 1 new hang; no verdict on e; not run on g; still running on f");
  review.outcomes = {review.outcomes[0], review.outcomes[2]};
  EXPECT_EQ(dashboards::headline(review), "1 new crash");
}

}  // namespace
}  // namespace upgate::test
