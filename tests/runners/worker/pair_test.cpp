#include "runners/worker/pair.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

TEST(Blocks, LikeSidesRunTheSameCountAndUnlikeOnesTheSameTime) {
  const auto like = runners::plan_blocks({10us, 14us});
  EXPECT_EQ(like.iterations.baseline, 25);
  EXPECT_EQ(like.iterations.candidate, 25);
  const auto unlike = runners::plan_blocks({10us, 1s});
  EXPECT_EQ(unlike.iterations.baseline, 25);
  EXPECT_EQ(unlike.iterations.candidate, 1);
  EXPECT_EQ(unlike.rounds, 2);
}

TEST(Blocks, ACostlyPreparationGetsMoreRoundsAndAlwaysAnEvenNumber) {
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 1ms).rounds, 6);
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 29ms).rounds, 14);
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 1h).rounds, 24);
}

}  // namespace
}  // namespace upgate::test
