#include "analysis/timing/speedup.hpp"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using core::Change;
using util::Nanoseconds;

// Pairs that lie `spread` above and below the speedup in turn.
core::Speed estimate(double speedup, double spread, int pairs,
                     const analysis::Rule& rule = {0.05, 100}) {
  analysis::Moments evidence;
  for (int pair = 0; pair < pairs; ++pair) evidence.add(std::log(speedup) + (spread = -spread));
  return analysis::assess(evidence, rule);
}

TEST(Observation, OneSpikeMovesNothing) {
  const auto round = [](double baseline, double candidate) {
    return core::Sides<Nanoseconds>{Nanoseconds(baseline), Nanoseconds(candidate)};
  };
  const std::vector rounds{round(200, 100), round(200, 9000), round(200, 100), round(200, 100)};
  const auto observation = analysis::observe(rounds);
  EXPECT_DOUBLE_EQ(observation.log_ratio, std::log(2));
  EXPECT_EQ(observation.time.candidate, Nanoseconds(100));
}

// At the interval's edge, the test's mixture likelihood ratio is 1 / alpha by definition.
TEST(Interval, EndsWhereTheEvidenceReachesItsLevel) {
  const std::vector<double> log_ratios{0.10, 0.13, 0.08, 0.11, 0.09, 0.12};
  analysis::Moments evidence;
  for (const double value : log_ratios) evidence.add(value);
  const auto interval = analysis::assess(evidence, {0.05}).interval.value_or(core::Interval{});
  for (const double edge : {interval.low, interval.high}) {
    double sum = 0;
    double squares = 0;
    for (const double value : log_ratios) {
      sum += value - std::log(edge);
      squares += std::pow(value - std::log(edge), 2);
    }
    EXPECT_NEAR(std::sqrt(0.09 / 6.09) * std::pow(6.09 * squares / (6.09 * squares - sum * sum), 3),
                20, 1e-6);
  }
}

TEST(Interval, SeldomMissesHoweverOftenItIsLookedAt) {
  boost::random::mt19937 random(1);
  boost::random::normal_distribution noise(0.1, 0.03);
  int misses = 0;
  for (int run = 0; run < 1000; ++run) {
    analysis::Moments evidence;
    bool missed = false;
    while (evidence.count < 60 && !missed) {
      evidence.add(noise(random));
      const auto interval = analysis::assess(evidence, {0.05}).interval;
      missed = interval && (interval->low > std::exp(0.1) || interval->high < std::exp(0.1));
    }
    misses += missed ? 1 : 0;
  }
  EXPECT_LE(misses, 50);
  EXPECT_GE(misses, 10) << "the interval is wider than it needs to be";
}

TEST(Speed, NothingMeasuredIsNullAndTooLittleIsInconclusive) {
  EXPECT_FALSE(estimate(1, 0, 0).change);
  EXPECT_FALSE(estimate(1, 0, 0).speedup);
  const auto two_pairs = estimate(1, 0.0001, 2);
  EXPECT_EQ(two_pairs.change, Change::inconclusive);
  EXPECT_FALSE(two_pairs.interval);
  EXPECT_TRUE(estimate(1, 0.0001, 3).interval);
}

TEST(Speed, FollowsTheDesignsRule) {
  EXPECT_EQ(estimate(1.02, 0.01, 20).change, Change::equivalent);
  EXPECT_EQ(estimate(1.20, 0.01, 20).change, Change::faster);
  EXPECT_EQ(estimate(0.80, 0.01, 20).change, Change::slower);
  EXPECT_EQ(estimate(1.00, 0.20, 20).change, Change::inconclusive) << "noise is not equivalence";
  EXPECT_EQ(estimate(1.045, 0.01, 20).change, Change::inconclusive)
      << "the estimate is inside the threshold";
}

TEST(Speed, MoreSubjectsNeedMoreEvidence) {
  EXPECT_EQ(estimate(0.88, 0.08, 20, {0.05, 1}).change, Change::slower);
  EXPECT_EQ(estimate(0.88, 0.08, 20, {0.05, 1000}).change, Change::inconclusive);
}

}  // namespace
}  // namespace upgate::test
