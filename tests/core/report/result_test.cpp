#include "core/report/result.hpp"

#include <cmath>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using enum core::Change;

core::Speed speed_within(double low, double high, core::Change change = inconclusive,
                         double threshold = 0.02) {
  return {change, std::sqrt(low * high), {{low, high}}, {}, threshold};
}

std::string words_of(const core::Speed& speed) {
  const auto reading = speed.reading();
  return (reading ? name_of(*reading) : "none") + std::string(speed.is_settled() ? "" : ", open");
}

TEST(Reading, NeverContradictsItsInterval) {
  EXPECT_EQ(words_of(speed_within(1.008, 1.03)), "not slower");
  EXPECT_EQ(words_of(speed_within(0.99, 1.2)), "not slower");
  EXPECT_EQ(words_of(speed_within(1.66, 3.24)), "probably faster");
  EXPECT_EQ(words_of(speed_within(0.31, 0.6)), "probably slower, open");
  EXPECT_EQ(words_of(speed_within(0.976, 0.99)), "slightly slower");
  EXPECT_EQ(words_of(speed_within(0.97, 0.999)), "slightly slower, open");
  EXPECT_EQ(words_of(speed_within(0.9, 1.05)), "inconclusive, open");
  EXPECT_EQ(words_of(speed_within(0.99, 1.01, equivalent)), "equivalent");
  EXPECT_EQ(words_of(speed_within(1.2, 1.3, equivalent, 3)), "too small to matter");
  EXPECT_EQ(words_of({inconclusive, 2}), "inconclusive, open");
  EXPECT_EQ(words_of({}), "none, open");
}

TEST(NotSlower, IsTrueOnceASlowdownPastTheThresholdIsRuledOut) {
  EXPECT_EQ(core::Speed{}.not_slower(), std::nullopt);
  EXPECT_EQ(core::Speed(inconclusive, 2).not_slower(), false);
  EXPECT_EQ(speed_within(0.98, 1.1).not_slower(), false);
  EXPECT_EQ(speed_within(0.981, 1.1).not_slower(), true);
  EXPECT_EQ(speed_within(0.8, 0.9, slower).not_slower(), false);
  EXPECT_EQ(speed_within(1.1, 1.2, faster).not_slower(), true);
}

TEST(SpeedupText, AnIntervalNeverLooksLikeAPoint) {
  EXPECT_EQ(speedup_text(speed_within(0.998, 1.004)), "1.001× (0.998–1.004)");
  EXPECT_EQ(speedup_text(speed_within(0.99, 1.03)), "1.01× (0.99–1.03)");
  EXPECT_EQ(speedup_text(speed_within(227.6, 228.4)), "228.00× (227.60–228.40)");
}

TEST(SpeedupText, ALargeSpeedupIsShownInWholeNumbers) {
  EXPECT_EQ(speedup_text(speed_within(729, 1156)), "918× (729–1,160)");
}

}  // namespace
}  // namespace upgate::test
