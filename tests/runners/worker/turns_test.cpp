#include "runners/worker/turns.hpp"

#include <set>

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

TEST(Turns, CoverThePassAndStartOnlyAtHeavyLayers) {
  std::vector<util::Nanoseconds> layers;
  while (layers.size() < 90) layers.insert(layers.end(), {1ms, 10us, 20us});
  std::mt19937 random(1);
  std::set<int> starts;
  for (int run = 0; run < 50; ++run) {
    int start = 0;
    for (const int count : runners::cut_into_turns(layers, random)) {
      EXPECT_EQ(start % 3, 0);
      EXPECT_THAT(count, testing::AllOf(testing::Gt(0), testing::Le(12))) << "about 4 ms at most";
      starts.insert(start);
      start += count;
    }
    EXPECT_EQ(start, 90);
  }
  EXPECT_GT(starts.size(), 25U) << "the cuts move from run to run";
}

TEST(Turns, APassRunsUntilItHasRepaidItsPreparation) {
  EXPECT_TRUE(runners::runs_again(2, 1h, 100ms, 1ms));
  EXPECT_TRUE(runners::runs_again(3, 1100ms, 100ms, 1h));
  EXPECT_FALSE(runners::runs_again(3, 1300ms, 100ms, 1h));
  EXPECT_FALSE(runners::runs_again(3, 700ms, 100ms, 500ms)) << "the budget is small";
}

}  // namespace
}  // namespace upgate::test
