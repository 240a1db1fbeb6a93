#include <csignal>

#include "installs/build_step.hpp"
#include "installs/patch.hpp"
#include "installs/sources.hpp"
#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/processes.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

const std::string patch_text =
    "--- a/version.cpp\n+++ b/version.cpp\n@@ -1,2 +1,2 @@\n-const char* version = "
    "\"version-first\";\n"
    "+const char* version = \"version-patched\";\n const char* flavour = FLAVOUR;\n";

struct HeardProgress : util::Progress {
  std::string activities;
  std::function<void()> on_wait = [] {};
  void begin(const std::string& activity) override {
    activities += activity + "\n";
    if (activity.starts_with("Waiting")) on_wait();
  }
};

class Git : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto reason = error_of(system::check_sandbox); !reason.empty())
      GTEST_SKIP() << reason;
  }

  installs::Install obtain(const std::string& ref, const std::vector<std::string>& options = {},
                           const std::vector<std::string>& patches = {}) {
    auto spec = core::parse_spec(repository.spec(ref));
    spec.cmake_options = options;
    spec.patches = patches;
    progress.activities.clear();
    return installs::resolve(spec, cache, progress)();
  }

  static std::string library(const installs::Install& install) {
    return system::read_file(install.tree.library);
  }

  TemporaryFolder folder;
  TinyRepository repository{folder / "repository"};
  installs::Cache cache{folder / "cache"};
  HeardProgress progress;
};

TEST_F(Git, AnOldReleaseGetsWhatItsOwnFilesCallForAndSaysSo) {
  EXPECT_THAT(obtain("v1").manifest.remedies, IsEmpty());
  put(repository.folder() / "cmake/platform.cmake", R"(append(FLAGS "-Wall -Werror"))");
  put(repository.folder() / "src/cpu/rnn/ref_rnn.hpp",
      R"(const char* text = "conditional<src_type == data_type::u8";)");
  system::append_file(repository.folder() / "CMakeLists.txt",
                      "target_compile_options(first PRIVATE -Wall -Werror)");
  repository.commit("#include \"src/cpu/rnn/ref_rnn.hpp\"\nstatic int unused = WANTED;\n");

  const auto install = obtain("main", {"CMAKE_CXX_FLAGS=-DWANTED=1"});
  EXPECT_THAT(install.manifest.remedies, ElementsAre(StartsWith("CMAKE_CXX_FLAGS=-w: "),
                                                     StartsWith("an edit of ref_rnn.hpp: ")));
  EXPECT_THAT(library(install), HasSubstr("src_type == mkldnn_u8"));
}

TEST_F(Git, AReleaseThatForgetsToIncludeThreadStillBuilds) {
  put(repository.folder() / "src/common/primitive_hashing.hpp",
      "#include <typeindex>\nstd::thread::id owner;\n");
  repository.commit("#include \"src/common/primitive_hashing.hpp\"\n");
  EXPECT_THAT(obtain("main").manifest.remedies, ElementsAre(HasSubstr("primitive_hashing.hpp")));
}

TEST_F(Git, TheLastChoiceOfAnOptionReachesAReleaseUnderItsOwnName) {
  const std::vector<std::string> options{"DNNL_CPU_RUNTIME=TBB", "ONEDNN_CPU_RUNTIME=SEQ"};
  repository.change({{"cmake/options.cmake", R"(set(DNNL_CPU_RUNTIME "OMP" CACHE STRING ""))"}});
  const auto old = obtain("main", options).manifest;
  EXPECT_THAT(old.options, testing::Contains("DNNL_CPU_RUNTIME=SEQ"));
  EXPECT_THAT(old.remedies, ElementsAre(StartsWith("DNNL_CPU_RUNTIME=SEQ: ")));

  repository.change({{"cmake/dnnl_compat.cmake", R"(set(ALIASES "CPU_RUNTIME"))"}});
  const auto newer = obtain("main", options).manifest;
  EXPECT_THAT(newer.options, Not(testing::Contains(StartsWith("DNNL_CPU_RUNTIME"))));
  EXPECT_THAT(newer.remedies, IsEmpty());
}

TEST_F(Git, ATagItsBranchAndItsCommitAreOneInstall) {
  const auto tagged = obtain("v1");
  EXPECT_THAT(library(tagged), HasSubstr("version-first"));
  for (const auto& ref : {std::string("main"), std::string("HEAD"),
                          repository.git({"rev-parse", "--short", "HEAD"})}) {
    EXPECT_EQ(obtain(ref).key, tagged.key);
    EXPECT_THAT(progress.activities, Not(HasSubstr("Building")));
  }
}

TEST_F(Git, ABranchIsNeverStaleButATagWorksOffline) {
  const auto key = obtain("main").key;
  repository.commit(TinyRepository::source("second"));
  EXPECT_THAT(library(obtain("main")), HasSubstr("version-second"));

  fs::remove_all(repository.folder() / ".git");
  EXPECT_EQ(obtain("v1").key, key);
  EXPECT_THAT(error_of([&] { return obtain("main"); }),
              AllOf(HasSubstr("cannot fetch"), HasSubstr("Check the URL")));
}

TEST_F(Git, APullRequestsRefIsFetched) {
  repository.git(
      {"update-ref", "refs/pull/7/head", repository.commit(TinyRepository::source("proposed"))});
  repository.git({"reset", "--quiet", "--hard", "v1"});
  EXPECT_THAT(library(obtain("refs/pull/7/head")), HasSubstr("version-proposed"));
}

TEST_F(Git, AnUnknownRefListsTheKnownOnes) {
  EXPECT_THAT(error_of<util::InputError>([&] { return obtain("v9"); }),
              AllOf(HasSubstr("tags: v1"), HasSubstr("branches: main")));
}

TEST_F(Git, OptionsAndPatchesAreBuiltInAndAreTheIdentity) {
  const auto plain = obtain("v1");
  const auto flavoured = obtain("v1", {"FLAVOUR=mint", "DNNL_LIBRARY_TYPE=STATIC"});
  const auto patched = obtain("v1", {}, {put(folder / "fix.patch", patch_text)});
  EXPECT_THAT(library(plain), AllOf(HasSubstr("version-first"), Not(HasSubstr("mint"))));
  EXPECT_THAT(library(flavoured), HasSubstr("flavour-mint"));
  EXPECT_THAT(library(patched), HasSubstr("version-patched"));
  EXPECT_EQ(obtain("v1", {"-DFLAVOUR:STRING=mint"}).key, flavoured.key);
  EXPECT_THAT(error_of<util::InputError>([&] { return obtain("v1", {"mint"}); }),
              HasSubstr("NAME=VALUE"));
}

TEST_F(Git, AnotherCommitReusesObjectsThroughCcache) {
  obtain("v1");
  put(repository.folder() / "README", "");
  repository.commit(TinyRepository::source("first"));
  obtain("main");
  const auto statistics = system::run_checked(
      {.arguments = {system::find_debian_tool("ccache", "ccache"), "--print-stats"},
       .environment = {{"CCACHE_DIR", "objects"}},
       .directory = cache.root() / "ccache"});
  EXPECT_THAT(statistics, testing::ContainsRegex("(direct|preprocessed)_cache_hit\t[1-9]"));
}

TEST_F(Git, AConfinedBuildReadsTheObjectsOfUpstreamsReleasesAndNoOtherCandidates) {
  const WithoutNetwork offline(folder.path());
  TinyRepository upstream(folder / upstream_path);
  const auto log_of = [&](const std::string& spec) {
    const auto install =
        installs::resolve(core::parse_spec(spec), cache, progress, system::Confinement{})();
    return system::read_file(install.claim.folder / "build.log");
  };
  const std::string statistics = "CCACHE_DIR=/ccache ccache --print-stats\n";
  upstream.release("v3.0", {{"gate.sh", statistics}});
  EXPECT_THAT(log_of("v3.0"), HasSubstr("remote_storage_hit\t0"));
  EXPECT_THAT(
      log_of("git:" +
             upstream.change(
                 {{"gate.sh", statistics + "touch /ccache/planted /releases/planted; true\n"}})),
      AllOf(testing::ContainsRegex("remote_storage_hit\t[1-9]"), HasSubstr("Read-only")));
  EXPECT_THAT(log_of("git:" + upstream.change({{"gate.sh", "ls /ccache /releases\n"}})),
              AllOf(HasSubstr("/releases:"), Not(HasSubstr("planted"))));
}

TEST_F(Git, AFailedBuildShowsItsFirstErrorAndItsLog) {
  repository.commit("int a = first_mistake;\nint b = second_mistake;\n");
  const auto message = error_of<installs::BuildError>([&] { return obtain("main"); });
  EXPECT_THAT(message, AllOf(HasSubstr("version.cpp:1:9: error: 'first_mistake'"),
                             Not(HasSubstr("second_mistake"))));
  EXPECT_THAT(system::read_file(message.substr(message.find("log: ") + 5)),
              HasSubstr("second_mistake"));
  EXPECT_THAT(error_of<installs::BuildError>(
                  [&] { return obtain("main", {}, {put(folder / "old.patch", patch_text)}); }),
              HasSubstr("the patch old.patch does not apply"));
}

TEST_F(Git, APatchThatIsCutShortIsBadInputAndNoFailedBuild) {
  const auto cut = put(folder / "cut.patch", patch_text.substr(0, patch_text.find("+const")));
  EXPECT_THAT(error_of<util::InputError>([&] { return obtain("v1", {}, {cut}); }),
              HasSubstr("cannot read the patch cut.patch"));
  EXPECT_FALSE(fs::exists(cache.root() / "builds")) << "it is refused before either side is built";
}

TEST_F(Git, AKilledBuildLeavesNoProcessAndResumes) {
  put(repository.folder() / "hold", "");
  repository.commit(TinyRepository::source("held"));
  const auto builder = in_another_process([&] { obtain("main"); });
  fs::path work;
  ASSERT_TRUE(eventually([&] {
    const auto builds = system::list_folder(cache.root() / "builds");
    work = builds.empty() ? folder.path() : builds[0];
    // Ninja reaches the gate before upgate has copied its earlier output into the log.
    return fs::exists(work / "build/at-gate") &&
           util::contains(system::read_file(work / "build.log"), "Building CXX object");
  }));
  kill(builder, SIGKILL);
  wait_status(builder);
  EXPECT_TRUE(eventually([] { return processes_with("/source/gate.sh").empty(); }));
  EXPECT_THAT(system::list_folder(cache.root() / "installs"), IsEmpty());

  fs::remove(work / "source/hold");
  const auto install = obtain("main");
  EXPECT_THAT(progress.activities, HasSubstr("Resuming"));
  const auto log = system::read_file(install.claim.folder / "build.log");
  EXPECT_THAT(log, HasSubstr("Building CXX object"));
  EXPECT_EQ(log.find("Building CXX object"), log.rfind("Building CXX object"));
}

TEST_F(Git, DamageToAnUnfinishedBuildIsNotBlamedOnTheVersion) {
  const auto key = obtain("v1").key;
  fs::remove_all(cache.root() / "installs" / key);
  put(cache.root() / "builds" / key / "source/CMakeLists.txt", "project(cut sh");
  EXPECT_EQ(obtain("v1").key, key);
}

TEST_F(Git, ADamagedMirrorIsNamed) {
  obtain("v1");
  const auto mirror = system::list_folder(cache.root() / "repositories").at(0);
  for (const auto& entry : fs::recursive_directory_iterator(mirror / "objects")) {
    if (!entry.is_regular_file()) continue;
    fs::permissions(entry, fs::perms::owner_all);
    fs::resize_file(entry, 9);
  }
  EXPECT_THAT(error_of([&] { return obtain("v1", {"OTHER=1"}); }),
              HasSubstr("Remove " + mirror.string()));
  fs::remove_all(mirror);
  EXPECT_THAT(library(obtain("v1", {"OTHER=1"})), Not(IsEmpty()));
}

TEST_F(Git, ABuildWaitsForATiming) {
  setenv("UPGATE_LOCK", (folder / "machine").c_str(), 1);
  auto pending = installs::resolve(core::parse_spec(repository.spec("v1")), cache, progress);
  std::optional timing = system::lock_machine(system::FileLock::Mode::exclusive, {});
  progress.on_wait = [&] {
    EXPECT_THAT(progress.activities, Not(HasSubstr("Building")));
    timing.reset();
  };
  pending();
  EXPECT_FALSE(timing);
  unsetenv("UPGATE_LOCK");
}

TEST(Patch, IsTheSameHoweverItWasSaved) {
  const TemporaryFolder folder;
  for (const auto& saved :
       {patch_text, "\xEF\xBB\xBF" + patch_text, util::replace_all(patch_text, "\n", "\r\n"),
        "From: a bot\nSubject: fix\n\n" + patch_text, util::trim(patch_text)}) {
    EXPECT_EQ(installs::read_patch(put(folder / "p", saved)).text, patch_text) << saved;
  }
}

TEST(Patch, KeepsCarriageReturnsThatAreContent) {
  const TemporaryFolder folder;
  const std::string text = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\r\n+new\r\n";
  EXPECT_EQ(installs::read_patch(put(folder / "p", text)).text, text);
}

TEST(Patch, AnUnusableFileSaysWhy) {
  const TemporaryFolder folder;
  const auto message = [](const fs::path& file) {
    return error_of<util::InputError>([&] { return installs::read_patch(file); });
  };
  EXPECT_THAT(message(folder / "none"), HasSubstr("no such file"));
  EXPECT_THAT(message(put(folder / "p", "<html>")), HasSubstr("no diff"));
  EXPECT_THAT(message(put(folder / "p", std::string("\xFF\xFE-\0-\0", 6))), HasSubstr("UTF-16"));
}

TEST(FirstError, JoinsCMakesPlaceAndCause) {
  EXPECT_EQ(installs::first_error(
                "-- ok\nCMake Error at a.cmake:3 (message):\n  TBB is\n\n    missing\n\nmore\n"),
            "CMake Error at a.cmake:3 (message): TBB is missing");
}

TEST(BuildStep, AFullDiskIsNotTheCodesFault) {
  const TemporaryFolder folder;
  const auto step = [&] {
    installs::run_build_step(
        {{"/bin/sh", "-c", "echo 'a: error: No space left on device'; exit 1"}}, folder / "log",
        "failed");
  };
  EXPECT_THAT(error_of([&] { return error_of<installs::BuildError>(step); }),
              HasSubstr("ran out of disk"));
}

}  // namespace
}  // namespace upgate::test
