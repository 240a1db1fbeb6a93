#include "system/sandbox.hpp"

#include <csignal>

#include "system/run.hpp"
#include "tests/support/processes.hpp"

namespace upgate::test {
namespace {

class Sandboxed : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto why = error_of(system::check_sandbox); !why.empty()) GTEST_SKIP() << why;
  }

  TemporaryFolder folder;
};

TEST_F(Sandboxed, ItHasNoNetworkNoSecretsAndOnlyTheNamedFolders) {
  const auto secret = put(folder / "secret", "");
  put(folder / "given/file", "");
  setenv("UPGATE_TOKEN", "secret", 1);
  const system::Sandbox sandbox{.writable = {{"/given", folder / "given"}}};
  const auto works = [&](const std::vector<std::string>& arguments) {
    return system::run(sandbox.command(arguments)).exit.ok();
  };

  EXPECT_EQ(system::run_checked(sandbox.command({"cat", "/proc/net/route"})).find('\n'),
            std::string::npos);
  EXPECT_NE(system::run_checked(sandbox.command({"readlink", "/proc/self/ns/net"})),
            fs::read_symlink("/proc/self/ns/net"));
  EXPECT_THAT(system::run_checked(sandbox.command({"env"})), Not(HasSubstr("secret")));
  EXPECT_FALSE(works({"test", "-e", secret}));
  EXPECT_FALSE(works({"test", "-w", "/usr"}));
  EXPECT_TRUE(works({"rm", "/given/file"}));
}

TEST_F(Sandboxed, AHiddenFolderStaysHiddenInsideOneThatIsShownUnderAnotherName) {
  put(folder / "shown", "");
  put(folder / "data/upgate.db", "");
  const system::Sandbox sandbox{.readable = {{"/team", folder.path()}},
                                .confinement = {.hidden = {folder / "data"}}};
  EXPECT_EQ(system::run_checked(sandbox.command({"find", "/team", "-type", "f"})), "/team/shown");
  EXPECT_TRUE(sandbox.shows("/team/shown"));
  EXPECT_FALSE(sandbox.shows("/team/data/upgate.db"));
  EXPECT_FALSE(sandbox.shows("/home"));
}

TEST_F(Sandboxed, AProcessCannotTakeMoreThanItsMemory) {
  const system::Sandbox sandbox{.confinement = {.memory = 50'000'000}};
  const auto fits = [&](const std::string& size) {
    return system::run(sandbox.command({"dd", "if=/dev/zero", "of=/dev/null", "count=1", size}))
        .exit.ok();
  };
  EXPECT_TRUE(fits("bs=10M"));
  EXPECT_FALSE(fits("bs=100M"));
}

TEST_F(Sandboxed, PausesSignalsAndTheExitAreTheInnerProgramsAndNothingOutlivesIt) {
  const auto mark = (folder / "mark").string();
  auto [channel, out] = system::Channel::open();
  {
    const system::Child child(
        system::Sandbox{}.command(
            {"sh", "-c", "trap 'kill -SEGV $$' QUIT; echo; while :; do :; done", mark}),
        out, out);
    ASSERT_TRUE(channel.read_line());
    child.pause();
    EXPECT_THAT(processes_with(mark), testing::Contains(testing::Field(&Process::state, 'T')));
    child.resume();
    child.quit();
    EXPECT_EQ(child.wait(system::Clock::time_point::max()).value_or(system::Exit{}).signal,
              SIGSEGV);
  }
  EXPECT_THAT(processes_with(mark), IsEmpty());
}

}  // namespace
}  // namespace upgate::test
