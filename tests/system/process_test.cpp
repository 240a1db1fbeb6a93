#include <csignal>

#include "system/files.hpp"
#include "system/lock.hpp"
#include "system/run.hpp"
#include "system/sandbox.hpp"
#include "tests/support/processes.hpp"

namespace upgate::test {
namespace {
using system::FileLock;

TEST(Run, ArgumentsAndVariablesArriveUntouched) {
  EXPECT_EQ(system::run_checked({{"/usr/bin/printf", "[%s]", "a b", "", "\"q\"", "$HOME;*"}}),
            "[a b][][\"q\"][$HOME;*]");
  EXPECT_EQ(system::run_checked({.arguments = {"/usr/bin/env"},
                                 .environment = {{"A", "x:y=z"}},
                                 .inherits_environment = false}),
            "A=x:y=z");
}

TEST(Run, TellsExitCodesFromSignalsAndKeepsBothStreams) {
  const auto output = system::run({{"/bin/sh", "-c", "echo out; echo err >&2; exit 3"}});
  EXPECT_EQ(output.exit.text(), "exit code 3");
  EXPECT_EQ(output.out, "out\n");
  EXPECT_EQ(output.err, "err\n");
  EXPECT_EQ(system::run({{"/bin/sh", "-c", "kill -SEGV $$"}}).exit.text(), "SIGSEGV");
}

TEST(Run, AMissingProgramIsNamedWithItsRemedy) {
  EXPECT_THAT(error_of([] { return system::run({{"/no/such"}}); }), HasSubstr("/no/such"));
  EXPECT_THAT(error_of([] { return system::find_debian_tool("no-such", "its-package"); }),
              HasSubstr("apt-get install its-package"));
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

TEST(Files, OnlyANewFolderIsMadePrivate) {
  const TemporaryFolder folder;
  for (const auto* name : {"a/b", "c/d/"}) {
    system::make_private_folder(folder / name);
    EXPECT_EQ(fs::status(folder / name).permissions(), fs::perms::owner_all);
  }
  const auto shared = fs::perms::owner_all | fs::perms::group_all;
  fs::permissions(folder / "a", shared);
  system::make_private_folder(folder / "a");
  EXPECT_EQ(fs::status(folder / "a").permissions(), shared);
  EXPECT_THROW(system::make_private_folder(put(folder / "file", "")), std::system_error);
}

TEST(FileLock, SharersExcludeOnlyTheExclusive) {
  const TemporaryFolder folder;
  const auto held = FileLock::acquire(folder / "lock", FileLock::Mode::shared);
  EXPECT_TRUE(FileLock::try_acquire(folder / "lock", FileLock::Mode::shared));
  EXPECT_FALSE(FileLock::try_acquire(folder / "lock", FileLock::Mode::exclusive));
}

TEST(Sandbox, HasNoNetworkNoSecretsAndOnlyTheNamedFolders) {
  if (const auto reason = error_of(system::check_sandbox); !reason.empty()) GTEST_SKIP() << reason;
  const TemporaryFolder folder;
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

}  // namespace
}  // namespace upgate::test
