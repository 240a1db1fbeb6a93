#include "tests/support/binary.hpp"

#include "system/child.hpp"

namespace upgate::test {
namespace {

class Usage : public Binary {
 protected:
  Usage() { use_an_empty_cache(); }

  void expect_refusal(const Arguments& arguments, const std::string& message) const {
    const auto refused = upgate(arguments);
    SCOPED_TRACE(refused.err);
    EXPECT_EQ(refused.exit.code, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
    EXPECT_EQ(refused.err.find("upgate: "), refused.err.rfind("upgate: "));
    EXPECT_THAT(refused.out, IsEmpty());
  }
};

TEST_F(Usage, BadArgumentsAreRefusedBeforeAnythingIsDownloaded) {
  expect_refusal({}, "compare, show, explain, accept, bisect, recommend, shrink, workload");
  expect_refusal({"compar"}, "'compar'");
  expect_refusal({"compare", "debian:sid"}, "CANDIDATE is required");
  expect_refusal({"compare", "debian:sid", "trixie"}, "debian:SUITE");
  expect_refusal({"workload", "show", "vgg"}, "bert, llm, resnet50");
  expect_refusal({"workload", "show", "~/my.log"}, "only outside quotes");
  for (auto [flags, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"--thread", "2"}, "--threads"},
           {{"--threads", "0"}, "from 1 to 1024"},
           {{"--threads", "1,0"}, "from 1 to 1024"},
           {{"--config", "none.toml"}, "cannot read 'none.toml'"},
           {{"--config", put(folder / "typo.toml", "[blok]")}, "line 1: unknown key 'blok'"},
           {{"--config", "/dev/zero"}, "over 1 MB"},
           {{"--budget", "nan"}, "not a number"},
           {{"--workload", "vgg"}, "bert, llm, resnet50"},
           {{"--case", "--matmul 2x3"}, "128x768:768x64"},
           {{"--target", "riscv"}, "Use one of: native, x86-64, aarch64"},
           {{"--json", "none/report.json"}, "folder does not exist"},
           {{"--patch", "fix.patch"}, "git:"},
           {{"--baseline-cmake-option", "A=1"}, "already built"},
       }) {
    flags.insert(flags.begin(), {"compare", "debian:bookworm", "debian:trixie"});
    expect_refusal(flags, message);
  }
  EXPECT_FALSE(fs::exists(folder / "cache/downloads"));
}

TEST_F(Usage, AFolderWithoutOneDnnAndAnUnknownSuiteGetTheirRemedy) {
  expect_refusal({"compare", ".", "."}, "no oneDNN headers");
  expect_refusal({"compare", "debian:bokworm", "."}, "bullseye, bookworm, trixie or sid");
}

TEST_F(Usage, AMirrorThatDoesNotAnswerGetsItsRemedyAndLeavesNoInstall) {
  environment["UPGATE_DEBIAN_MIRROR"] = "http://127.0.0.1:1/debian";
  environment["no_proxy"] = "127.0.0.1";
  expect_refusal({"compare", "debian:bookworm", "debian:trixie"}, "Check the network");
  EXPECT_THAT(json_of({"installs"})["installs"], IsEmpty());
}

TEST_F(Usage, AnOutdatedMirrorIsNotBlamedOnTheNetwork) {
  const auto apt = put(
      folder / "bin/apt-get",
      "#!/bin/sh\necho 'E: Release file for sid is expired (invalid since 49d).' >&2\nexit 100\n");
  fs::permissions(apt, fs::perms::owner_all);
  environment["PATH"] = apt.parent_path().string() + ":/usr/bin";
  environment["UPGATE_DEBIAN_MIRROR"] = "file:/snapshot";
  expect_refusal({"compare", "debian:sid", "."}, "Acquire::Check-Valid-Until");
}

TEST_F(Usage, AnOlderApiIsRefusedAndNotCalledAFailedBuild) {
  put(folder / "old/include/mkldnn.h", "int mkldnn_pooling_forward_desc_init();");
  put(folder / "old/lib/libmkldnn.so", "");
  expect_refusal({"compare", "old", "old"}, "older than MKL-DNN 0.14");
}

TEST_F(Usage, AMissingToolIsNamed) {
  const auto compiler = system::find_debian_tool("c++", "g++");
  environment["PATH"] = folder.path();
  expect_refusal({"compare", "conda:2.3", "."}, "apt-get install g++");
  std::filesystem::create_symlink(compiler, folder / "c++");
  expect_refusal({"compare", "conda:2.3", "."}, "Install micromamba");
  expect_refusal({"compare", "git:.#main", "."}, "apt-get install git");
  expect_refusal({"compare", "debian:sid", "."}, "need a system with apt");
}

TEST_F(Usage, ACacheThatCannotBeWrittenSaysWhichVariableToSet) {
  environment["UPGATE_CACHE"] = put(folder / "file", "");
  expect_refusal({"installs"}, "Set UPGATE_CACHE");
}

TEST_F(Usage, WorkloadShowFollowsTheContract) {
  const auto workload = json_of({"workload", "show", "resnet50:int8:4"});
  EXPECT_EQ(workload["name"], "resnet50:int8:4");
  EXPECT_TRUE(workload.at("skipped").empty());
  int calls = 0;
  for (const auto& each : workload["cases"]) {
    if (each.value("id", "").starts_with("--conv")) calls += each.value("calls", 0);
  }
  EXPECT_EQ(calls, 53);
  EXPECT_EQ(
      nlohmann::json::parse(upgate({"workload", "show", "resnet50:int8:4", "--json", "-"}).out),
      workload);
}

TEST_F(Usage, InstallsListsAndPrunes) {
  const installs::Cache cache(folder / "cache");
  util::Progress quiet;
  for (const std::string name : {"old", "new", "newer"}) {
    put(folder / name / "include/dnnl.h", "");
    put(folder / name / "lib/libdnnl.so", "");
    (void)installs::from_prefix(core::parse_spec((folder / name).string()), cache, quiet);
  }
  const auto listed = [&] { return json_of({"installs", "list"})["installs"]; };
  const auto all = listed();
  ASSERT_EQ(all.size(), 3U);
  EXPECT_THAT(output.out, HasSubstr("/newer"));

  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(40);
  fs::last_write_time(folder / "cache/locks/installs" / all[0].value("key", ""), long_ago);
  EXPECT_THAT(upgate({"installs", "prune"}).out, StartsWith("Removed 1 item "));
  expect_refusal({"installs", "prune", "debian:sid"}, "the cache has no 'debian:sid'");
  EXPECT_THAT(upgate({"installs", "prune", all[1]["key"]}).out, StartsWith("Removed 1 item "));
  EXPECT_EQ(listed(), nlohmann::json::array({all[2]}));
  EXPECT_TRUE(upgate({"installs", "prune", "--all"}).exit.ok());
  EXPECT_THAT(listed(), IsEmpty());
}

}  // namespace
}  // namespace upgate::test
