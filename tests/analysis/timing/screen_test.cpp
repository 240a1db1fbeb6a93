#include "analysis/timing/screen.hpp"

#include <random>

#include "tests/support/common.hpp"
#include "util/ranges.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

analysis::Glance glance(const std::string& id, util::Nanoseconds candidate,
                        const std::string& implementation = "jit", bool has_other_code = false) {
  return {id, {"jit", implementation}, {10us, candidate}, {1ms, 1ms}, has_other_code};
}

TEST(Screen, SuspectsComeFirstThenWhatChangedAndTheCausesTakeTurns) {
  std::vector glances{glance("--ip same", 11us),           glance("--ip code", 10us, "jit", true),
                      glance("--ip switched", 9us, "brg"), glance("--ip slow", 30us),
                      glance("--ip slower", 40us),         glance("--conv slow", 14us)};
  analysis::sort_for_screening(glances, {});
  EXPECT_THAT(util::map(glances, &analysis::Glance::id),
              testing::ElementsAre("--ip slower", "--conv slow", "--ip slow", "--ip switched",
                                   "--ip code", "--ip same"));
}

TEST(Screen, ALossOfAMicrosecondIsNoSuspect) {
  auto tiny = glance("--ip tiny", 2us);
  tiny.run.baseline = 1us;
  EXPECT_FALSE(tiny.is_suspect(core::Kind::slower, {}));
}

// Of this many suspects with a true slowdown and a deviation of 10 % a pair.
int confirmed_of(int suspects, double slowdown) {
  std::seed_seq seed{suspects};
  std::mt19937 random(seed);
  std::normal_distribution noise(-std::log(slowdown), 0.1);
  int confirmed = 0;
  for (; suspects > 0; --suspects) {
    analysis::Confirmation evidence({}, 1);
    while (evidence.is_open(core::Kind::slower, false))
      evidence.add({.time = {1ms, 1ms}, .log_ratio = noise(random), .creation = {1ms, 1ms}});
    core::Result result;
    evidence.conclude(result);
    confirmed += result.speed.change == core::Change::slower ? 1 : 0;
  }
  return confirmed;
}

TEST(Screen, ConfirmationRejectsSmallChangesAndKeepsLargeOnes) {
  EXPECT_EQ(confirmed_of(5000, 1.12), 0);
  EXPECT_EQ(confirmed_of(200, 2), 200);
}

}  // namespace
}  // namespace upgate::test
