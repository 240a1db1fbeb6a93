#include "installs/sources.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Debian, ALoginPageInPlaceOfTheMirrorIsNotBlamedOnTheKeys) {
  const TemporaryFolder folder;
  put(folder / "a mirror/dists/sid/InRelease", "<html>Please log in</html>\n");
  const auto mirror = "file:" + (folder / "a mirror").string();
  setenv("UPGATE_DEBIAN_MIRROR", mirror.c_str(), 1);
  core::Progress quiet;
  const auto message = error_of([&] {
    return installs::from_debian(core::parse_spec("debian:sid"), installs::Cache(folder / "cache"),
                                 quiet);
  });
  unsetenv("UPGATE_DEBIAN_MIRROR");
  EXPECT_THAT(message, AllOf(HasSubstr("a mirror/dists/sid"), HasSubstr("Check the network")));
}

}  // namespace
}  // namespace upgate::test
