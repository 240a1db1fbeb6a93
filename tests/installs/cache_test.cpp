#include <csignal>

#include "installs/sources.hpp"
#include "system/files.hpp"
#include "tests/support/arbitrary.hpp"
#include "tests/support/processes.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using installs::Area;

class Cache : public testing::Test {
 protected:
  static void fill(const fs::path& root, const std::string& library = "library") {
    put(root / "include/dnnl.h", "");
    put(root / "lib/libdnnl.so", library);
  }

  // Each time that an install is made, one mark is added.
  installs::Install obtain(const std::function<void()>& halfway = [] {}) {
    const auto make = [&](const fs::path&, const fs::path& root) {
      system::append_file(folder / "marks", "*");
      fill(root);
      halfway();
    };
    return installs::find_or_make(cache, {.spec = "git:one", .identity = {{"commit", "1"}}}, make,
                                  progress);
  }

  [[nodiscard]] std::string marks() const { return system::read_file(folder / "marks"); }

  [[nodiscard]] std::vector<installs::Item> complete_installs() const {
    auto items = cache.items();
    std::erase_if(items, [](const auto& item) { return item.area != Area::installs; });
    return items;
  }

  installs::Install prefix() {
    return installs::from_prefix(core::parse_spec("prefix:" + (folder / "tree").string()), cache,
                                 progress);
  }

  TemporaryFolder folder;
  installs::Cache cache{folder / "cache"};
  util::Progress progress;
};

TEST_F(Cache, TwoProcessesMakeAnInstallOnce) {
  const auto first = in_another_process(
      [&] { obtain([&] { eventually([&] { return fs::exists(folder / "second waits"); }); }); });
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "marks"); }));

  struct Waiting : util::Progress {
    fs::path sign;
    void begin(const std::string& /*activity*/) override { put(sign, ""); }
  } waiting;
  waiting.sign = folder / "second waits";
  const auto install = installs::find_or_make(
      cache, {.spec = "git:one", .identity = {{"commit", "1"}}}, {}, waiting);
  EXPECT_EQ(wait_status(first), 0);
  EXPECT_EQ(system::read_file(install.tree.library), "library");
  EXPECT_EQ(marks(), "*");
}

TEST_F(Cache, AKillHalfwayLeavesNoInstallAndNoLock) {
  wait_status(in_another_process([&] { obtain([] { (void)std::raise(SIGKILL); }); }));
  EXPECT_THAT(complete_installs(), IsEmpty());
  EXPECT_EQ(system::read_file(obtain().tree.library), "library");
  EXPECT_EQ(marks(), "**");
}

TEST_F(Cache, ADamagedInstallIsMadeAgain) {
  put(obtain().tree.library, "cut sh");
  EXPECT_EQ(system::read_file(obtain().tree.library), "library");
  put(obtain().claim.folder / "install.json", "{");
  put(obtain().tree.include / "dnnl.h", "rubbish");
  fs::remove(obtain().tree.include / "dnnl.h");
  obtain();
  EXPECT_EQ(marks(), "*****");
}

TEST_F(Cache, ADamagedInstallIsNotTakenFromWhoeverUsesIt) {
  const auto in_use = obtain();
  put(in_use.tree.include / "dnnl.h", "rubbish");
  EXPECT_THAT(error_of([&] { return obtain(); }), HasSubstr("another upgate is using it"));
  EXPECT_TRUE(fs::exists(in_use.tree.library));
}

TEST_F(Cache, AnInstallWithoutATreeDigestCountsAsDamaged) {
  const auto file = obtain().claim.folder / "install.json";
  put(file, util::replace_all(system::read_file(file), "tree_digest", "unknown"));
  obtain();
  EXPECT_EQ(marks(), "**");
}

TEST_F(Cache, PruningSparesWhatIsInUseAndWhatIsNotOurs) {
  const auto theirs = put(cache.root() / "installs/holiday/photo.jpg", "");
  {
    const auto in_use = obtain();
    EXPECT_FALSE(cache.remove(complete_installs().at(0)));
  }
  for (const auto& item : cache.items()) EXPECT_TRUE(cache.remove(item));
  EXPECT_THAT(cache.items(), IsEmpty());
  EXPECT_TRUE(fs::exists(theirs));
}

TEST_F(Cache, APrefixIsKnownByItsContentsAndNeverPruned) {
  fill(folder / "tree");
  const auto before = prefix().key;
  EXPECT_EQ(prefix().key, before);
  fill(folder / "tree", "rebuilt");
  EXPECT_NE(prefix().key, before);
  for (const auto& item : cache.items()) EXPECT_TRUE(cache.remove(item));
  EXPECT_TRUE(fs::exists(folder / "tree/lib/libdnnl.so"));
}

TEST_F(Cache, AFolderWithoutOneDnnSaysWhatItLacks) {
  const auto message = [&] { return error_of<util::InputError>([&] { return prefix(); }); };
  EXPECT_THAT(message(), HasSubstr("no such folder"));
  put(folder / "tree/README", "");
  EXPECT_THAT(message(), AllOf(HasSubstr("no oneDNN headers"), HasSubstr("cmake --install")));
  put(folder / "tree/include/dnnl.h", "");
  EXPECT_THAT(message(), HasSubstr("no library"));
  put(folder / "tree/lib/libdnnl.a", "");
  EXPECT_THAT(message(), HasSubstr("DNNL_LIBRARY_TYPE=SHARED"));
}

TEST_F(Cache, ASuiteIsAskedAgainWhenStaleAndKeptWhenOffline) {
  std::string published;
  const auto origin = [&](std::chrono::hours lifetime) {
    const auto download = [&](const fs::path&, const fs::path& root) -> installs::Manifest {
      if (published.empty()) throw std::runtime_error("offline");
      fill(root, published);
      return {.origin = published, .identity = {{"package", published}}};
    };
    return installs::from_packages(core::parse_spec("debian:sid"), lifetime, download, cache,
                                   progress)
        .manifest.origin;
  };
  EXPECT_EQ(error_of([&] { return origin(1h); }), "offline");
  published = "3.12";
  EXPECT_EQ(origin(1h), "3.12");
  published = "3.13";
  EXPECT_EQ(origin(1h), "3.12");
  EXPECT_EQ(origin(0h), "3.13");
  published = "";
  EXPECT_EQ(origin(0h), "3.13");
}

TEST(RoundTrip, OfAManifestThroughItsFile) {
  const TemporaryFolder folder;
  expect_round_trips<installs::Manifest>(
      [&](const installs::Manifest& manifest) {
        installs::write_manifest(folder.path(), manifest);
        return system::read_file(folder / "install.json");
      },
      [&](const std::string& /*text*/) {
        return installs::read_manifest(folder.path()).value_or(installs::Manifest{});
      });
}

}  // namespace
}  // namespace upgate::test
