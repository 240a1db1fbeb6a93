#include "system/files.hpp"

#include "system/lock.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using system::FileLock;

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

}  // namespace
}  // namespace upgate::test
