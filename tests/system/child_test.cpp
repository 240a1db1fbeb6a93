#include "system/run.hpp"
#include "tests/support/processes.hpp"

namespace upgate::test {
namespace {

TEST(Run, ArgumentsAndVariablesArriveUntouched) {
  EXPECT_EQ(system::run_checked({{"/usr/bin/printf", "[%s]", "a b", "", "\"q\"", "$HOME;*"}}),
            "[a b][][\"q\"][$HOME;*]");
  EXPECT_EQ(system::run_checked({.arguments = {"/usr/bin/env"},
                                 .environment = {{"A", "x:y=z"}},
                                 .inherits_environment = false}),
            "A=x:y=z");
}

TEST(Run, ItsOwnVariablesReplaceInheritedOnes) {
  setenv("UPGATE_KEPT", "ours", 1);
  setenv("UPGATE_REPLACED", "ours", 1);
  EXPECT_EQ(system::run_checked({{"/usr/bin/printenv", "UPGATE_KEPT", "UPGATE_REPLACED"},
                                 {{"UPGATE_REPLACED", "its"}}}),
            "ours\nits");
}

TEST(Run, TellsExitCodesFromSignalsAndKeepsBothStreams) {
  const auto output = system::run({{"/bin/sh", "-c", "echo out; echo err >&2; exit 3"}});
  EXPECT_EQ(output.exit.text(), "exit code 3");
  EXPECT_EQ(output.out, "out\n");
  EXPECT_EQ(output.err, "err\n");
  EXPECT_EQ(system::run({{"/bin/sh", "-c", "kill -SEGV $$"}}).exit.text(), "SIGSEGV");
}

TEST(OrphanReaper, EndsWhatAKilledChildHasLeftInAnotherSession) {
  const TemporaryFolder folder;
  const auto log = system::Descriptor::append_to(folder / "log");
  {
    const system::OrphanReaper reaper;
    {
      const system::Child child(
          {.arguments = {"/bin/sh", "-c", "setsid sh -c 'sleep 600 & touch started; wait' & wait"},
           .directory = folder.path()},
          log, log);
      ASSERT_TRUE(eventually([&] { return fs::exists(folder / "started"); }));
    }
    EXPECT_THAT(processes_with(folder.path()), Not(IsEmpty()));
  }
  EXPECT_THAT(processes_with(folder.path()), IsEmpty());
}

TEST(Run, AMissingProgramIsNamedWithItsRemedy) {
  EXPECT_THAT(error_of([] { return system::run({{"/no/such"}}); }), HasSubstr("/no/such"));
  EXPECT_THAT(error_of([] { return system::find_debian_tool("no-such", "its-package"); }),
              HasSubstr("apt-get install its-package"));
}

TEST(Run, AFailedStartGivesItsCauseAndLeavesNoProcess) {
  const TemporaryFolder folder;
  EXPECT_EQ(error_of([&] { return system::run({{folder.path()}}); }),
            "cannot start " + folder.path().string() + ": Permission denied");
  EXPECT_EQ(error_of([&] {
              return system::run({.arguments = {"/bin/true"}, .directory = folder / "absent"});
            }),
            "cannot start /bin/true: No such file or directory");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Child, APausedChildAndItsChildrenDieWithIt) {
  const TemporaryFolder folder;
  {
    const auto log = system::Descriptor::append_to(folder / "log");
    const system::Child child(
        {.arguments = {"/bin/sh", "-c", "sleep 600 & wait"}, .directory = folder.path()}, log, log);
    ASSERT_TRUE(eventually([&] { return processes_with(folder.path()).size() == 2; }));
    child.pause();
    EXPECT_THAT(processes_with(folder.path()),
                testing::Contains(testing::Field(&Process::state, 'T')));
    EXPECT_FALSE(child.wait(system::Clock::now()));
  }
  EXPECT_TRUE(eventually([&] { return processes_with(folder.path()).empty(); }));
}

}  // namespace
}  // namespace upgate::test
