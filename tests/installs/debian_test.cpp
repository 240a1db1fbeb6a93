#include "installs/sources.hpp"
#include "system/environment.hpp"
#include "tests/support/common.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {

TEST(Debian, ALoginPageInPlaceOfTheMirrorIsNotBlamedOnTheKeys) {
  const TemporaryFolder folder;
  put(folder / "a mirror/dists/sid/InRelease", "<html>Please log in</html>\n");
  const auto mirror = "file:" + (folder / "a mirror").string();
  setenv("UPGATE_DEBIAN_MIRROR", mirror.c_str(), 1);
  util::Progress quiet;
  const auto message = error_of([&] {
    return installs::from_debian(core::parse_spec("debian:sid"), installs::Cache(folder / "cache"),
                                 quiet);
  });
  unsetenv("UPGATE_DEBIAN_MIRROR");
  EXPECT_THAT(message, AllOf(HasSubstr("a mirror/dists/sid"), HasSubstr("Check the network")));
}

TEST(Debian, AHostWithoutADebianMirrorGetsTheUsualOne) {
  if (!fs::exists("/usr/bin/apt-get")) GTEST_SKIP() << "this system has no apt";
  const TemporaryFolder folder;
  // This apt has no sources, and prints those that upgate gives it in place of downloading.
  fs::permissions(
      put(folder / "apt-get",
          "#!/bin/sh\n[ $1 = indextargets ] || /bin/cat \"${3%/*}/sources.list\" >&2\nexit 1\n"),
      fs::perms::owner_all);
  const auto path = system::variable("PATH").value_or("");
  setenv("PATH", (folder.path().string() + ":" + path).c_str(), 1);
  util::Progress quiet;
  const auto message = error_of([&] {
    return installs::from_debian(core::parse_spec("debian:sid"), installs::Cache(folder / "cache"),
                                 quiet);
  });
  setenv("PATH", path.c_str(), 1);
  EXPECT_THAT(message, HasSubstr("/debian sid main"));
}

TEST(Debian, ACachedSuiteOutlivesItsPlaceOnTheMirror) {
  const TemporaryFolder folder;
  const installs::Cache cache(folder / "cache");
  util::Progress quiet;
  const auto key = [&](bool is_published) {
    const auto download = [&](const fs::path&, const fs::path& root) {
      if (!is_published) throw util::InputError("no such suite");
      put(root / "include/dnnl.h", "");
      put(root / "lib/libdnnl.so", "library");
      return installs::Manifest{};
    };
    return installs::from_packages(core::parse_spec("debian:bullseye"), {}, download, cache, quiet)
        .key;
  };
  const auto cached = key(true);
  EXPECT_EQ(key(false), cached);
}

}  // namespace
}  // namespace upgate::test
