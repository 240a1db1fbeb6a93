#include "system/log.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Log, AnEventIsOneLineOfJsonThatStartsWithItsTimeAndLevel) {
  using namespace std::chrono_literals;
  EXPECT_EQ(system::timestamp_text(std::chrono::sys_days(2026y / 3 / 7) + 4h + 5min + 6s + 8999us),
            "2026-03-07T04:05:06.008Z");
  testing::internal::CaptureStderr();
  system::log(system::Level::warning, "job queued", {{"reason", "a\nb"}, {"number", 7}});
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex(R"(\{"time":"[-0-9T:.]{23}Z","level":"warning",)"
                                    R"("event":"job queued","reason":"a\\nb","number":7\})"
                                    "\n"));
}

}  // namespace
}  // namespace upgate::test
