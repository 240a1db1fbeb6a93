#include "analysis/timing/need.hpp"

#include <cmath>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using analysis::Need;
using enum core::Change;

Need of_workload(core::Change change, double low, double high,
                 std::optional<double> accepted = {}) {
  return analysis::need_of({change, std::sqrt(low * high), {{low, high}}, {}, 0.02},
                           {0.02, 1, accepted}, true);
}

Need of_case(core::Change change, double low, double high) {
  return analysis::need_of({change, std::sqrt(low * high), {{low, high}}, {}, 0.05}, {0.05}, false);
}

TEST(Need, TheGateAsksOnlyWhetherAWorkloadIsSlower) {
  EXPECT_EQ(analysis::need_of({}, {0.02}, true), Need::gate);
  EXPECT_EQ(of_workload(inconclusive, 0.97, 1.03), Need::gate);
  EXPECT_EQ(of_workload(inconclusive, 0.985, 1.04), Need::none) << "not slower";
  EXPECT_EQ(of_workload(inconclusive, 0.975, 0.99), Need::none) << "known to ±1 %";
  EXPECT_EQ(of_workload(slower, 0.89, 0.91), Need::none);
}

TEST(Need, AnUnconfirmedChangeIsFollowedUpHoweverPreciseItIs) {
  EXPECT_EQ(of_workload(inconclusive, 0.965, 0.975), Need::gate);
  EXPECT_EQ(of_workload(inconclusive, 1.66, 3.24), Need::detail);
  EXPECT_EQ(of_case(inconclusive, 0.895, 0.905), Need::detail);
}

TEST(Need, AVagueChangeIsADetail) {
  EXPECT_EQ(of_workload(slower, 0.6, 0.9), Need::detail);
  EXPECT_EQ(of_case(faster, 1.2, 1.9), Need::detail);
  EXPECT_EQ(of_case(slower, 0.79, 0.81), Need::none);
}

TEST(Need, IsUrgentWhileASlowdownMayOrMayNotBlock) {
  EXPECT_EQ(analysis::need_of({}, {0.05}, false), Need::screening);
  EXPECT_EQ(of_case(slower, 0.65, 0.68), Need::screening);
  EXPECT_EQ(of_case(inconclusive, 0.01, 0.02), Need::screening);
  EXPECT_EQ(of_case(slower, 0.665, 0.668), Need::none) << "it lies at the very limit";
  EXPECT_EQ(of_workload(slower, 0.905, 0.92, 1.1), Need::gate) << "10 % is accepted";
}

}  // namespace
}  // namespace upgate::test
