#include "system/cpu.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/needs.hpp"

namespace upgate::test {
namespace {

class Emulated : public Binary {
 protected:
  void SetUp() override {
    if (const auto why = lack_of(emulation); !why.empty()) GTEST_SKIP() << why;
    if (system::architecture() != "x86_64") GTEST_SKIP() << "this machine is no x86";
  }

  nlohmann::json on(const std::string& target, const Arguments& what = {"--case", sve_bug}) {
    Arguments arguments{"compare", "debian:bookworm", "debian:trixie", "--target", target};
    arguments.insert(arguments.end(), what.begin(), what.end());
    return json_of(arguments);
  }
};

TEST_F(Emulated, TheKnownBugIsCaughtOnAnA64fxAndNoTimeIsReported) {
  const auto report = on("aarch64:a64fx");
  EXPECT_THAT(findings(report), ElementsAre("new wrong-result!"));
  EXPECT_EQ(output.exit.code, 1);
  EXPECT_EQ(report["emulated"], true);
  EXPECT_EQ(report["isa"], "sve_512");
  EXPECT_EQ(report["findings"][0]["implementation"], "brg:sve_512");
  EXPECT_THAT(report["findings"][0].value("reproducer", ""), HasSubstr("--target aarch64:a64fx"));
  EXPECT_TRUE(report["timing_seconds"].is_null());
  EXPECT_THAT(report["cases"][0]["baseline"].value("trace", ""),
              testing::ContainsRegex("x8x4[:0-9x]*$"));
}

TEST_F(Emulated, ANeoverseN1IsRightWhichIsUndecidedWhereSpeedIsNeeded) {
  put(folder / "upgate.toml", R"([[target]]
name = "graviton"
architecture = "aarch64"
needs-speed = true
[[workload]]
name = "small"
file = "cases.txt")");
  put(folder / "cases.txt", sve_bug);
  EXPECT_EQ(on("aarch64", {"--workload=small"})["isa"], "asimd");
  EXPECT_THAT(output.out,
              AllOf(StartsWith("PASS"), HasSubstr("emulated, so speed was not measured")));
  EXPECT_EQ(on("graviton", {"--workload=small"})["reason"],
            "graviton must report speed, and was only emulated");
  EXPECT_EQ(output.exit.code, 3);
}

TEST_F(Emulated, WhatIsTooSlowToEmulateIsNotTestedAndNoHang) {
  const auto report = on("aarch64", {"--case=--matmul 2048x2048:2048x2048", "--timeout=1.5"});
  EXPECT_EQ(report["verdict"], "undecided");
  EXPECT_THAT(findings(report), IsEmpty());
  EXPECT_THAT(report["not_tested"].dump(), HasSubstr("too slow to emulate"));
}

TEST_F(Emulated, GravitonsHaveTheirVectorLengths) {
  EXPECT_EQ(on("aarch64:neoverse-v1", {"--case=--eltwise 64", "--no-timing"})["isa"], "sve_256");
  EXPECT_EQ(on("aarch64:neoverse-v2", {"--case=--eltwise 64", "--no-timing", "--sandbox"})["isa"],
            "sve_128");
  EXPECT_EQ(output.exit.code, 0);
}

TEST_F(Emulated, CountsOfInstructionsRepeatExactlyAndGrowWithTheWork) {
  if (const auto why = error_of(installs::find_micromamba); !why.empty()) GTEST_SKIP() << why;
  put(folder / "cases.txt", "--matmul 64x64:64x64\n--matmul 64x256:256x64\n");
  const auto first = on("aarch64", {"--workload=cases.txt"});
  const auto count = [](const auto& result) {
    return result["candidate"].value("instructions", 0.0);
  };
  const double small = count(first["cases"][0]);
  const double large = count(first["cases"][1]);
  // A NEON instruction does at most four of its multiply-adds.
  EXPECT_GT(small, 64 * 64 * 64 / 4);
  EXPECT_NEAR(large / small, 4, 0.5);
  EXPECT_EQ(count(first["workloads"][0]), small + large);
  EXPECT_TRUE(first["workloads"][0]["speedup"].is_null());
  EXPECT_EQ(count(on("aarch64", {"--case=--matmul 64x256:256x64"})["cases"][0]), large);
}

TEST_F(Emulated, DebiansAclIsLinkedWithItsRuntimeAndStatesItsVersion) {
  put(folder / "upgate.toml", "[[target]]\nname='arm'\narchitecture='aarch64'\nbuild-only=true");
  TinyRepository onednn(folder / "onednn");
  system::append_file(folder / "onednn/CMakeLists.txt", R"(
set(acl $ENV{ACL_ROOT_DIR})
file(GLOB_RECURSE version_file ${acl}/*/arm_compute_version.embed)
file(READ ${version_file} version)
if(NOT version MATCHES "=v24.11$" OR NOT EXISTS ${acl}/build/libgomp.so.1)
  message(FATAL_ERROR "Detected ACL version ${version}")
endif()
target_include_directories(first PRIVATE ${acl})
target_link_libraries(first PRIVATE ${acl}/build/libarm_compute.so)
target_link_options(first PRIVATE -Wl,--no-undefined))");
  const auto spec = onednn.spec(onednn.commit(R"(#include "arm_compute/core/Version.h"
std::string acl_version() { return arm_compute::build_information(); }
)"));
  const auto report = json_of({"compare", spec, spec, "--target=arm", "--acl=debian:trixie"});
  EXPECT_EQ(report["verdict"], "pass") << output.out;
  EXPECT_THAT(report["candidate"]["build_options"].dump(), HasSubstr("acl:debian:trixie@24.11"));
}

TEST_F(Emulated, AnotherArchitecturesPrefixIsBadInputAndNoFailedBuild) {
  copy_tree(debian("trixie").tree, folder / "x86", "");
  output = upgate({"compare", "x86", "x86", "--target=aarch64"});
  EXPECT_EQ(output.exit.code, 2);
  EXPECT_THAT(output.err, HasSubstr("its library is for x86_64, and the target is aarch64"));
}

TEST_F(Emulated, APinnedAclIsBuiltAndOneThatIsTooOldIsABuildFinding) {
  if (const auto why = lack_of({"scons"}); !why.empty()) GTEST_SKIP() << why;
  use_an_empty_cache();
  put(folder / "upgate.toml", "[[target]]\nname='arm'\narchitecture='aarch64'\nbuild-only=true");
  TinyRepository acl(folder / "acl");
  put(folder / "acl/SConstruct", R"(
assert ARGUMENTS["build"] == "cross_compile"
Command("build/libarm_compute.so", "version.cpp", Copy("$TARGET", "$SOURCE"))
)");
  const auto old_acl = acl.folder().string() + "#" + acl.commit("24");
  const auto new_acl = acl.folder().string() + "#" + acl.commit("52");
  TinyRepository onednn(folder / "onednn");
  std::ofstream(folder / "onednn/CMakeLists.txt", std::ios::app) << R"(
file(READ $ENV{ACL_ROOT_DIR}/build/libarm_compute.so found)
if(found LESS 52 OR NOT DNNL_AARCH64_USE_ACL)
  message(FATAL_ERROR "Detected ACL version ${found}, but minimum required is 52")
endif())";
  const auto candidate = onednn.spec(onednn.commit(TinyRepository::source("second")));
  const auto with = [&](const std::string& pin) {
    return json_of({"compare", onednn.spec("v1"), candidate, "--target=arm", "--acl", old_acl,
                    "--candidate-acl", pin});
  };
  const auto report = with(old_acl);
  EXPECT_THAT(findings(report), ElementsAre("new build!"));
  EXPECT_THAT(
      report["findings"][0].value("summary", ""),
      AllOf(HasSubstr("it needs another ACL"), HasSubstr("24, but minimum required is 52")));
  EXPECT_THAT(with(new_acl)["candidate"]["build_options"].dump(), HasSubstr("acl:"));
  EXPECT_EQ(output.exit.code, 0);
}

class BuildOnly : public Binary {
 protected:
  void SetUp() override {
    if (const auto why = lack_of({"clang++-19"}); !why.empty()) GTEST_SKIP() << why;
    put(folder / "upgate.toml",
        "[[target]]\nname = 'gcc'\ncompiler = 'g++'\nbuild-only = true\n"
        "[[target]]\nname = 'clang'\ncompiler = 'clang++-19'\nbuild-only = true\n"
        "cmake-options = ['FLAVOUR=plain']");
  }
};

TEST_F(BuildOnly, AnUpgradeThatBreaksOneCompilersBuildFailsOnlyThatTarget) {
  use_an_empty_cache();
  TinyRepository repository(folder / "onednn");
  const auto candidate = repository.spec(
      repository.commit("bool only_gcc_has_this = __builtin_has_attribute(int, packed);\n"));
  auto report = json_of({"compare", repository.spec("v1"), candidate, "--target=gcc"});
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_EQ(report["reason"], "the candidate builds; nothing was run");
  report = json_of({"compare", repository.spec("v1"), candidate, "--target=clang"});
  EXPECT_THAT(findings(report), ElementsAre("new build!"));
  EXPECT_THAT(report["baseline"].value("origin", ""), HasSubstr("clang version"));
  EXPECT_THAT(report["baseline"]["build_options"].dump(), HasSubstr("FLAVOUR=plain"));
}

TEST_F(BuildOnly, APackageProvesNothingAboutACompiler) {
  EXPECT_EQ(json_of({"compare", "debian:trixie", "debian:trixie", "--target=clang"})["verdict"],
            "undecided");
}

TEST_F(BuildOnly, ABuildCannotInstallALinkToTheMachinesFiles) {
  use_an_empty_cache();
  TinyRepository repository(folder / "onednn");
  std::ofstream(folder / "onednn/CMakeLists.txt", std::ios::app)
      << "install(CODE [[file(CREATE_LINK /etc /prefix/lib64 SYMBOLIC)]])\n";
  const auto candidate = repository.spec(repository.commit(TinyRepository::source("second")));
  output = upgate({"compare", repository.spec("v1"), candidate, "--target=gcc", "--sandbox"});
  EXPECT_THAT(output.out, AllOf(StartsWith("FAIL"), HasSubstr("leads out of its tree: lib64")));
}

}  // namespace
}  // namespace upgate::test
