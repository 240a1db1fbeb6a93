#include "dashboards/terminal/progress.hpp"

#include <sstream>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

std::string progress_output(std::optional<int> columns) {
  std::ostringstream stream;
  dashboards::ProgressDisplay::Clock::time_point now;
  {
    dashboards::ProgressDisplay progress(stream, columns, [&] { return now; });
    progress.begin("Timing");
    now += 30s;
    progress.advance(0.25);
    progress.advance(0.26);
  }
  return stream.str();
}

TEST(Progress, IsPlainLinesInALog) {
  EXPECT_EQ(progress_output({}), "Timing\nTiming: 25 %, about 1 min 30 s left\n");
}

TEST(Progress, SaysWhatAnActivityHasAchieved) {
  std::ostringstream stream;
  dashboards::ProgressDisplay::Clock::time_point now;
  dashboards::ProgressDisplay progress(stream, {}, [&] { return now; });
  progress.begin("Exploring");
  now += 30s;
  progress.describe("800 cases tried");
  progress.advance(0.5);
  EXPECT_EQ(stream.str(), "Exploring\nExploring (800 cases tried): 50 %, about 30 s left\n");
}

TEST(Progress, IsABarThatIsErasedOnATerminal) {
  EXPECT_EQ(
      progress_output(80),
      "\r\x1b[KTiming\r\x1b[KTiming [#####...............] 25 %, about 1 min 30 s left\r\x1b[K");
}

}  // namespace
}  // namespace upgate::test
