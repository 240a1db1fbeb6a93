#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/needs.hpp"

namespace upgate::test {
namespace {

class InAClone : public Binary {
 protected:
  WithoutNetwork offline{folder.path()};
  GitRepository framework{folder / "framework"};
};

TEST_F(InAClone, PinsListsWhatMovedSinceTheMergeBase) {
  framework.change(
      {{"cmake/dnnl.cmake", cmake_pin("v3.5")}, {"w.bzl", bazel_pin("onednn", "v2.7")}});
  framework.branch("upgrade");
  framework.change({{"cmake/dnnl.cmake", cmake_pin("v3.7")}});
  framework.branch("main", "main");
  framework.change(
      {{"cmake/dnnl.cmake", cmake_pin("v3.6")}, {"w.bzl", bazel_pin("onednn", "v3.0")}});
  const auto pins = json_of({"pins", "--repo", "framework/cmake", "main", "upgrade"})["pins"];
  EXPECT_EQ(output.exit.code, 0);
  ASSERT_EQ(pins.size(), 1U);
  EXPECT_EQ(pins[0]["file"], "cmake/dnnl.cmake");
  EXPECT_EQ(pins[0]["baseline"], "git:v3.5");
  EXPECT_EQ(pins[0]["candidate"], "git:v3.7");
  EXPECT_THAT(output.out, HasSubstr("Unchanged\n  w.bzl, onednn\n      git:v2.7"));

  EXPECT_EQ(json_of({"compare", "--repo", "framework", "main", "main"})["verdict"], "pass");
  EXPECT_THAT(output.out, HasSubstr("no oneDNN pin moved"));
  framework.change({{"cmake/dnnl.cmake", ""}, {"w.bzl", ""}});
  EXPECT_EQ(json_of({"compare", "--repo", "framework", "main^", "main"})["verdict"], "undecided");
  EXPECT_THAT(output.out, HasSubstr("is gone, and upgate finds no other"));
  put(folder / "typo.toml", "[[pin]]\nfile = 'W.bzl'\npattern = 'tags/v{}.tar'");
  framework.git(
      {"clone", "--quiet", "--depth=1", "--no-single-branch", "--no-local", ".", "../shallow"});
  for (const auto& [arguments, message] : std::map<Arguments, std::string>{
           {{"pins", "--repo", "framework", "main^", "upgrade", "--config=typo.toml"},
            "no line of W.bzl has"},
           {{"pins", "--repo", "nowhere", "a", "b"}, "no such folder"},
           {{"pins", "--repo", "shallow", "main", "upgrade"}, "Write origin/upgrade."},
           {{"pins", "--repo", "shallow", "main", "origin/upgrade"}, "git fetch --unshallow"},
           {{"compare", "--repo", "framework", "main", "upgrade", "--pin", "x"},
            "Those that have: DNNL_TAG."}}) {
    output = upgate(arguments);
    EXPECT_EQ(output.exit.code, 2);
    EXPECT_THAT(output.err, HasSubstr(message));
  }
}

TEST_F(InAClone, CompareValidatesThePinUnderTheBaseBranchsPolicyAndWritesTheComment) {
  framework.change({{"suite", "suite: bookworm\n"}, {"upgate.toml", R"(
block.api = true
pin = [{ file = "suite", pattern = "suite: {}", spec = "debian:{}" }]
pull-requests = { cases = ["--eltwise --alg=relu 64"], timing = false }
)"}});
  framework.branch("upgrade");
  framework.change({{"suite", "suite: trixie\n"}, {"upgate.toml", "block.api = false"}});
  const auto result =
      json_of({"compare", "--repo", "framework", "main", "HEAD", "--markdown", "comment.md"});
  EXPECT_EQ(output.exit.code, 1);
  EXPECT_EQ(result["reports"].at(0)["candidate"]["version"], "3.7.2");
  EXPECT_EQ(result["reports"].at(0)["cases"].size(), 1U);
  EXPECT_THAT(
      system::read_file(folder / "comment.md"),
      AllOf(StartsWith("## ❌ FAIL"), HasSubstr("`debian:bookworm` → `debian:trixie` in `suite`")));
}

TEST_F(InAClone, TheCommentAndTheHtmlOfAPlainComparisonTellNoPrivateShapeUnasked) {
  put(folder / "secret.txt", "--eltwise --alg=relu 43x21\n--eltwise --dt=bf16 --alg=relu 8765\n");
  put(folder / "upgate.toml", "[[workload]]\nname = 'secret'\nfile = 'secret.txt'\nprivate = true");
  output = upgate({"compare", "debian:trixie", "debian:trixie", "--workload=secret", "--isa=avx2",
                   "--no-timing", "--markdown=c.md", "--html=c.html"});
  EXPECT_THAT(output.out.substr(output.out.find("Not tested")), HasSubstr("bf16"));
  EXPECT_THAT(system::read_file(folder / "c.md"),
              AllOf(HasSubstr("the details are private"), Not(HasSubstr("bf16"))));
  EXPECT_THAT(system::read_file(folder / "c.html"),
              AllOf(HasSubstr("the details are private"), Not(HasSubstr("43x21"))));
  output = upgate({"compare", "debian:trixie", "debian:trixie", "--workload=secret", "--no-timing",
                   "--html=c.html", "--show-private"});
  EXPECT_THAT(system::read_file(folder / "c.html"), HasSubstr("43x21"));
}

TEST_F(InAClone, OneJobsErrorDoesNotQuoteAPrivateWorkloadInTheComment) {
  framework.change({{"suite", "suite: bookworm\n"},
                    {"secret.txt", "--eltwise --alg=SECRET 4321\n"},
                    {"upgate.toml", R"(
pin = [{ file = "suite", pattern = "suite: {}", spec = "debian:{}" }]
workload = [{ name = "secret", file = "secret.txt", private = true }]
pull-requests = { workloads = ["secret"], targets = ["native", "x86-64"] }
)"}});
  framework.change({{"suite", "suite: trixie\n"}});
  output = upgate({"compare", "--repo", "framework", "HEAD^", "HEAD", "--markdown=c.md"});
  EXPECT_THAT(util::upper(output.out), HasSubstr("SECRET'"));
  EXPECT_THAT(util::upper(system::read_file(folder / "c.md")),
              AllOf(HasSubstr("THE DETAILS ARE PRIVATE"), Not(HasSubstr("SECRET'"))));
}

TEST_F(InAClone, APinIsBuiltWithItsOptionsAndAPushPreparesItForPullRequests) {
  if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
  use_an_empty_cache();
  const TinyRepository onednn(folder / upstream_path);
  framework.change(
      {{"dnnl.cmake",
        cmake_pin("v1") + "set(DNNL_CPU_RUNTIME SEQ)\nset(DNNL_ENABLE_WORKLOAD INFERENCE)"},
       {"upgate.toml",
        "pull-requests.targets = ['b']\n[[target]]\nname = 'b'\nbuild-only = true\n"
        "cmake-options = ['ONEDNN_ENABLE_WORKLOAD=TRAINING']"}});
  output = upgate({"compare", "--repo=framework", "--prepare", "--", "HEAD", "HEAD"});
  EXPECT_THAT(output.out, HasSubstr("for b: in the cache")) << output.err;
  framework.change({{"dnnl.cmake", cmake_pin("v1") + "set(DNNL_CPU_RUNTIME TBB)"}});
  const auto result = json_of({"compare", "--repo=framework", "HEAD^", "HEAD"});
  EXPECT_EQ(output.err.find("Building"), output.err.rfind("Building")) << "only the candidate is";
  EXPECT_THAT(result["pins"].at(0)["cmake_options"], ElementsAre("DNNL_CPU_RUNTIME=TBB"));
  EXPECT_THAT(result["reports"].at(0)["baseline"]["build_options"].dump(),
              AllOf(HasSubstr("RUNTIME=SEQ"), HasSubstr("TRAINING"), Not(HasSubstr("INFERENCE"))));
}

TEST_F(InAClone, APinForAArch64IsCrossBuiltWithItsAclAndThatsPatchesAndItsReproducerRuns) {
  if (const auto why = lack_of({"scons", "aarch64-linux-gnu-g++"}); !why.empty())
    GTEST_SKIP() << why;
  use_an_empty_cache();
  GitRepository acl(folder / "ARM-software/ComputeLibrary.git");
  acl.release(
      "v24",
      {{"SConstruct", R"(Command("build/libarm_compute.so", "state", Copy("$TARGET", "$SOURCE")))"},
       {"state", "plain\n"}});
  TinyRepository onednn(folder / upstream_path);
  onednn.release("v2",
                 {{"CMakeLists.txt", system::read_file(onednn.folder() / "CMakeLists.txt") + R"(
file(STRINGS $ENV{ACL_ROOT_DIR}/build/libarm_compute.so state)
if(NOT state STREQUAL patched)
  message(FATAL_ERROR "ACL is ${state}")
endif())"}});
  const auto pins = [](const char* patches) {
    return bazel_pin("onednn_acl", "v2") +
           bazel_pin("compute_library", "v24", patches, "ARM-software/ComputeLibrary");
  };
  framework.change({{"w.bzl", pins("patch_file = ['//:acl.patch'],")},
                    {"acl.patch", "--- a/state\n+++ b/state\n@@ -1 +1 @@\n-plain\n+patched\n"},
                    {"upgate.toml",
                     "pull-requests.targets = ['native', "
                     "'arm']\n[[target]]\nname='arm'\narchitecture='aarch64'\nbuild-only=true"}});
  framework.change({{"w.bzl", pins("")}});
  EXPECT_EQ(
      json_of({"compare", "--repo", "framework", "HEAD^", "HEAD", "--target=x86-64"})["not_tested"]
          .at(0)["reason"],
      "it is for aarch64");
  const auto reports = json_of({"compare", "--repo", "framework", "HEAD^", "HEAD"})["reports"];
  ASSERT_EQ(reports.size(), 1U);
  EXPECT_THAT(findings(reports[0]), ElementsAre("new build!"));

  auto again = command({});
  again.arguments = {
      "/bin/sh", "-c",
      R"(PATH="${0%/*}:$PATH"; )" + reports[0]["findings"][0].value("reproducer", ""),
      again.arguments[0]};
  output = system::run(again);
  EXPECT_EQ(output.exit.code, 1) << output.err;
  EXPECT_THAT(output.out, HasSubstr("ACL is plain"));
}

}  // namespace
}  // namespace upgate::test
