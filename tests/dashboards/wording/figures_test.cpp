#include "dashboards/wording/figures.hpp"

#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;

TEST(Figures, HaveThreeDigits) {
  EXPECT_EQ(dashboards::time_text(999.7us), "1.00 ms");
  EXPECT_EQ(dashboards::time_text(-12345ns), "-12.3 µs");
  EXPECT_EQ(dashboards::span_text(200s), "3 min 20 s");
  EXPECT_EQ(core::speedup_text(speed(Change::slower, 0.00051, 0.00053, 0.00055)),
            "0.00053× (0.00051–0.00055)");
}

TEST(Figures, ReadAsPeopleWriteThem) {
  EXPECT_EQ(core::ratio_text(1213.4), "1,210");
  EXPECT_EQ(core::ratio_text(0.000081), "0.000081");
  EXPECT_EQ(core::change_in_words(1 / 1.352), "35 % slower");
  EXPECT_EQ(core::change_in_words(1 / 59.3), "59× slower");
  EXPECT_EQ(core::change_in_words(1.996), "100 % faster");
  EXPECT_EQ(util::number_text(-1234567.8, 4), "-1,235,000");
  EXPECT_EQ(util::number_text(999.7), "1,000");
  EXPECT_EQ(util::counted(4096, "case"), "4,096 cases");
}

}  // namespace
}  // namespace upgate::test
