#include "analysis/search/recommendation.hpp"

#include "tests/support/judging.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using core::Change;
using core::Status;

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
              ElementsAre("model is 25 % slower; --sum 4 is broken on both sides"));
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

}  // namespace
}  // namespace upgate::test
