#include "workloads/tally.hpp"

#include <fmt/core.h>

#include "tests/support/logs.hpp"

namespace upgate::test {
namespace {
using workloads::Tally;

TEST(Tally, WithoutTimesTheHeaviestAreThoseWithTheMostCallsTimesWork) {
  Tally tally;
  tally.replay("--eltwise 1").add(1'000'000);
  tally.replay("--eltwise 2").add(1);
  for (std::size_t size = 3; size <= Tally::most_cases; ++size)
    tally.replay(fmt::format("--eltwise {}", size)).add(1);
  tally.replay("--matmul 64x64:64x64").add(1);
  const auto kept = contents(std::move(tally).finish());
  ASSERT_EQ(kept.size(), Tally::most_cases + 1);
  EXPECT_EQ(kept[0], "1000000 --eltwise 1");
  EXPECT_EQ(kept[1], "1 --eltwise 3");
  EXPECT_EQ(kept[Tally::most_cases - 1], "1 --matmul 64x64:64x64");
  EXPECT_EQ(kept.back(), "1 past the limit of 10000 distinct cases");
}

TEST(Tally, InLittleMemoryAHeavyCaseSurvivesThoughEachCallIsLightAndNoCallIsLost) {
  Tally tally(8 << 10);
  constexpr int rounds = 3000;
  for (int round = 1; round <= rounds; ++round) {
    tally.replay(fmt::format("--eltwise {}", round)).add(1, util::Milliseconds(4));
    if (round > 100 && round % 2 == 0) tally.replay("--sum 7").add(1, util::Milliseconds(1));
  }
  const auto workload = std::move(tally).finish();
  EXPECT_LT(workload.cases.size(), 100U);
  const auto uses = uses_of(workload);
  const auto heavy = std::ranges::find(uses, "--sum 7", &core::Use::case_id);
  ASSERT_NE(heavy, uses.end());
  constexpr int light_calls = (rounds - 100) / 2;
  EXPECT_GT(heavy->calls, light_calls * 9 / 10);
  const auto whole = coverage_of(uses, workload.facts.skipped);
  EXPECT_EQ(whole.calls, rounds + light_calls);
  EXPECT_EQ(whole.logged.count(), 4 * rounds + light_calls);
}

}  // namespace
}  // namespace upgate::test
