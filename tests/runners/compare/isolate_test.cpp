#include "runners/compare/isolate.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using core::Status;

// Each letter is a launch: x crashes, w is wrong, h hangs, and a dot passes.
core::Side settled(std::string_view launches) {
  const auto next = [&] {
    const char launch = launches.at(0);
    launches.remove_prefix(1);
    return core::Side{launch == 'x'   ? Status::crashed
                      : launch == 'w' ? Status::wrong
                      : launch == 'h' ? Status::timeout
                                      : Status::ok};
  };
  auto side = runners::settle(next(), next);
  EXPECT_EQ(launches, "") << "it stopped early";
  return side;
}

TEST(Settling, AFailureIsSteadyIfSixInARowOrNineOfTwelveFail) {
  EXPECT_EQ(settled("xxxxxx").status, Status::crashed);
  EXPECT_EQ(settled("xx.xx.xx.xxx").status, Status::crashed);
  EXPECT_EQ(settled("wwxwww").status, Status::crashed) << "a memory bug's symptom varies";
  const auto one_in_three = settled("x..x..");
  EXPECT_EQ(one_in_three.status, Status::ok);
  EXPECT_TRUE(one_in_three.flaky);
  EXPECT_EQ(one_in_three.failures, 2);
  EXPECT_EQ(one_in_three.launches, 6);
  EXPECT_TRUE(settled("xxxxx.xxx...").flaky);
}

TEST(Settling, ALateHangRelabelsNoEarlierFailure) {
  EXPECT_EQ(settled("xxxxxh").status, Status::crashed);
  EXPECT_EQ(settled("xhh").status, Status::crashed);
  EXPECT_EQ(settled("wwwwwh").status, Status::wrong);
  EXPECT_EQ(settled("xxh....").flaky.value_or(core::Failure{}).status, Status::crashed);
  EXPECT_EQ(settled("hh").status, Status::timeout);
}

}  // namespace
}  // namespace upgate::test
