#include "benchmarks/support/peer_rules.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using namespace upgate::benchmarks;

// Ten times a side, 0.1 % apart.
Samples slower_by(double ratio) {
  Samples samples;
  for (int step = 0; step < 10; ++step) {
    samples.baseline.push_back(1000 + step);
    samples.candidate.push_back((1000 + step) * ratio);
  }
  return samples;
}

// The expected values are SciPy's.
TEST(PeerRules, TheirTestsGiveTheTextbookValues) {
  const Samples samples{{10, 11, 12, 13, 14.5}, {12.5, 14, 15, 17, 19, 20}};
  EXPECT_NEAR(mann_whitney_p(samples), 0.0357638, 1e-6);
  EXPECT_NEAR(welch_p(samples), 0.0094857, 1e-6);
}

TEST(PeerRules, OnlySomeHaveAThreshold) {
  for (const auto rule : {onednn_ci_says_slower, asv_says_slower, threshold_says_slower}) {
    EXPECT_FALSE(rule(slower_by(1.09)));
    EXPECT_TRUE(rule(slower_by(1.11)));
  }
  EXPECT_TRUE(compare_py_says_slower(slower_by(1.01)));
  EXPECT_FALSE(compare_py_says_slower(slower_by(0.9)));
  EXPECT_EQ(tachometer_says_slower(slower_by(1.01)), true);
  EXPECT_EQ(tachometer_says_slower(slower_by(0.99)), false);
  EXPECT_EQ(tachometer_says_slower(slower_by(1.001)), std::nullopt);
}

}  // namespace
}  // namespace upgate::test
