// What goes wrong with the machine ends in the right result or a clear message, and loses nothing.
#include <fmt/core.h>

#include <future>

#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/needs.hpp"

namespace upgate::test {
namespace {

class Mishaps : public Binary {
 protected:
  void SetUp() override {
    Binary::SetUp();
    if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
    use_an_empty_cache();
    fs::create_directories(folder / "cache");
  }

  // Runs a script that has upgate as $0, with these of bubblewrap's mounts.
  [[nodiscard]] system::Output with_mounts(const Arguments& mounts,
                                           const std::string& script) const {
    auto line = command({});
    const auto program = line.arguments.front();
    line.arguments = {"/usr/bin/bwrap", "--dev-bind", "/", "/"};
    line.arguments.insert(line.arguments.end(), mounts.begin(), mounts.end());
    line.arguments.insert(line.arguments.end(), {"sh", "-c", script, program});
    return system::run(line);
  }

  [[nodiscard]] Arguments small_disk(const std::string& name, int kilobytes) const {
    return {"--size", std::to_string(kilobytes * 1024), "--tmpfs", folder / name};
  }

  static Arguments comparing(const std::string& spec) {
    return {"compare", spec, spec, "--no-timing", "--case", "--eltwise --alg=relu 64"};
  }

  // The one file of that name under the folder.
  static fs::path find(const fs::path& root, const std::string& name) {
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (entry.is_regular_file() && entry.path().filename() == name) return entry.path();
    }
    throw std::runtime_error("there is no " + name);
  }
};

TEST_F(Mishaps, AFullDiskKeepsTheEarlierFileAndTheNewResult) {
  const auto seen = with_mounts(small_disk("small", 8), R"(
    echo earlier >small/old.json
    "$0" workload show kernels --json small/old.json; echo "exit $?"
    "$0" workload show kernels --json small/new.json >/dev/null; printf 'left: '; ls small; cat small/*)");
  EXPECT_THAT(seen.out, AllOf(HasSubstr("--conv"), HasSubstr("exit 2\nleft: old.json\nearlier\n")));
  EXPECT_THAT(seen.err,
              HasSubstr("cannot write small/old.json: No space left on device.\nFree some"));
}

TEST_F(Mishaps, AReportThatTheStandardOutputCannotTakeGoesToTheStandardError) {
  const auto seen = with_mounts({}, R"("$0" workload show bert >/dev/full)");
  EXPECT_EQ(seen.exit.code, 2);
  EXPECT_THAT(seen.err,
              AllOf(HasSubstr("--matmul"), HasSubstr("cannot write the standard output")));
}

TEST_F(Mishaps, AFullCacheIsBlamedOnNeitherTheNetworkNorTheVersion) {
  copy_tree(debian("trixie").tree, folder / "tree", "");
  for (const std::string spec : {"debian:trixie", "tree"}) {
    const auto seen =
        with_mounts(small_disk("cache", 400),
                    fmt::format(R"("$0" compare {0} {0} --case '--eltwise 1')", spec));
    EXPECT_EQ(seen.exit.code, 2) << seen.out;
    EXPECT_THAT(seen.err, AllOf(HasSubstr("No space left"), HasSubstr("Free some"),
                                Not(HasSubstr("network"))));
  }
}

TEST_F(Mishaps, ACacheThatIsReadOnlyInWholeOrInPartGetsItsRemedy) {
  fs::create_directories(folder / "cache/locks/downloads");
  for (const auto& part : {folder / "cache", folder / "cache/locks/downloads"}) {
    for (const std::string line : {"compare debian:bookworm debian:trixie", "doctor"}) {
      const auto seen = with_mounts({"--ro-bind", part, part}, "\"$0\" " + line);
      EXPECT_EQ(seen.exit.code, line == "doctor" ? 1 : 2);
      EXPECT_THAT(seen.out + seen.err, HasSubstr("et UPGATE_CACHE to a folder of your own"));
    }
  }
}

TEST_F(Mishaps, TwoThatStartTogetherShareOneInstallAndDamageToItIsMended) {
  const auto line = comparing("debian:bookworm");
  const auto expect_pass = [](const system::Output& seen) {
    EXPECT_EQ(seen.exit.code, 0) << seen.out << seen.err;
    return seen.err;
  };
  auto other = std::async(std::launch::async, [&] { return upgate(line); });
  const auto one = expect_pass(upgate(line));
  const auto another = expect_pass(other.get());
  for (const auto* work : {"Downloading", "Compiling"})
    EXPECT_NE(one.find(work) == std::string::npos, another.find(work) == std::string::npos) << work;
  EXPECT_EQ(json_of({"installs"})["installs"].size(), 1U);

  fs::resize_file(find(folder / "cache/installs", "worker"), 5000);
  fs::resize_file(find(folder / "cache/ccache", "common.o"), 5000);
  EXPECT_THAT(expect_pass(upgate(line)), HasSubstr("Compiling the worker"));

  put(find(folder / "cache/installs", "dnnl_types.h"), "rubbish");
  EXPECT_THAT(upgate({"doctor"}).out, HasSubstr("is damaged"));
  EXPECT_THAT(expect_pass(upgate(line)), HasSubstr("is damaged, and is made again"));
}

}  // namespace
}  // namespace upgate::test
