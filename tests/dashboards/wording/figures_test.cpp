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

}  // namespace
}  // namespace upgate::test
