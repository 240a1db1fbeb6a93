#include "forge/pins/pins.hpp"

#include <rapidcheck.h>

#include "core/config/config.hpp"
#include "core/versions/spec.hpp"
#include "forge/pins/starlark.hpp"
#include "tests/support/git_repository.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

class Pinned : public testing::Test {
 protected:
  [[nodiscard]] std::string text_of(core::Pin pin) const {
    if (!shows_options) pin.options.clear();
    return pin.text();
  }

  // The moves of the last commit, as "FILE: OLD -> NEW".
  std::vector<std::string> moves(const std::string& config = {}) {
    const forge::Clone clone(repository.folder());
    changes = forge::find_moves(
        clone, {clone.commit_of("HEAD^"), clone.commit_of("HEAD")},
        core::parse_config(config, "").pins,
        {folder / "scratch", repository.folder(), [](auto& url, bool) { return url; }});
    std::vector<std::string> texts;
    texts.reserve(changes.moved.size());
    for (const auto& [old, pin] : changes.moved)
      texts.push_back(pin.file + ": " + text_of(old) + " -> " + text_of(pin));
    return texts;
  }

  std::vector<std::string> moves(const Files& before, const Files& after,
                                 const std::string& config = {}) {
    repository.change(before);
    repository.change(after);
    return moves(config);
  }

  // What a file pins by itself.
  std::string pin_in(const std::string& file, const std::string& text,
                     const std::string& config = {}) {
    moves({{file, ""}}, {{file, text}}, config);
    repository.change({{file, ""}});
    std::vector<std::string> specs;
    specs.reserve(changes.moved.size());
    for (const auto& move : changes.moved) specs.push_back(text_of(move.candidate));
    return util::join(specs, " and ");
  }

  TemporaryFolder folder;
  WithoutNetwork offline{folder.path()};
  GitRepository repository{folder / "framework"};
  core::PinChanges changes;
  bool shows_options = false;
  const std::string one = std::string(40, '1'), two = std::string(40, '2');
};

TEST_F(Pinned, ASubmoduleMovesWithItsCommitAndNotWithItsPathOrUpstreamsName) {
  repository.link("3rdparty/mkldnn", "https://github.com/intel/mkl-dnn.git", one);
  repository.git({"rm", "--quiet", "--cached", "3rdparty/mkldnn"});
  repository.link("3rdparty/onednn", "git@github.com:oneapi-src/oneDNN", one);
  EXPECT_THAT(moves(), IsEmpty());
  repository.link("3rdparty/onednn", "https://github.com/fork/oneDNN.git", two);
  EXPECT_THAT(moves(), ElementsAre("3rdparty/onednn: git:" + one +
                                   " -> git:https://github.com/fork/oneDNN.git#" + two));
}

TEST_F(Pinned, ANestedSubmoduleMovesOnlyWithItsOwnCommitAndOneThatCannotBeReadIsToldOf) {
  GitRepository ideep(folder / "ideep");
  const auto* upstream = "https://github.com/uxlfoundation/oneDNN.git";
  repository.link("third_party/ideep", "../ideep", ideep.link("mkl-dnn", upstream, one));
  repository.link("third_party/ideep", "../ideep", ideep.change({{"ideep.hpp", "code"}}));
  EXPECT_THAT(moves(), IsEmpty());
  repository.link("third_party/ideep", "../ideep", ideep.link("mkl-dnn", upstream, two));
  EXPECT_THAT(moves(), ElementsAre("third_party/ideep/mkl-dnn: git:" + one + " -> git:" + two));
  repository.link("third_party/ideep", "../ideep", one);
  ASSERT_EQ(moves().size(), 1U);
  EXPECT_THAT(obstacle_of(changes.moved[0]),
              HasSubstr("cannot look into commit 111111111111 of third_party/ideep"));
}

TEST_F(Pinned, AnyOtherSubmoduleMayHoldOneAndIsNoPinIfItCannotBeRead) {
  GitRepository wrapper(folder / "wrapper");
  repository.link("wrapper", "../wrapper",
                  wrapper.link("dnnl", "https://github.com/01org/mkl-dnn", one));
  repository.link("wrapper", "../wrapper",
                  wrapper.link("dnnl", "https://github.com/01org/mkl-dnn", two));
  EXPECT_THAT(moves(), ElementsAre(StartsWith("wrapper/dnnl: ")));
  repository.link("wrapper", "../wrapper", one);
  EXPECT_THAT(moves(), IsEmpty());
}

TEST_F(Pinned, ABazelPinAlsoMovesWithItsPatchesAndItsAclAndEachHasItsArchitecture) {
  const auto workspace = [](const char* x86, const char* acl) {
    return "def repo():\n" + bazel_pin("onednn", x86) +
           bazel_pin("mkl_dnn_acl_compatible", "v3.2.1",
                     "patch_file = [\n # not \"this\"\n \"@xla//third_party/dnn:a.patch\"],") +
           bazel_pin("compute_library", acl, "patch_file = ['//copied/third_party/dnn:acl.patch'],",
                     "ARM-software/ComputeLibrary");
  };
  EXPECT_THAT(moves({{"xla/workspace2.bzl", workspace("v3.5", "v23.05")},
                     {"xla/third_party/dnn/a.patch", "one"},
                     {"xla/third_party/dnn/acl.patch", "acl"}},
                    {{"xla/workspace2.bzl", workspace("v3.7.3", "v23.05")}}),
              ElementsAre("xla/workspace2.bzl: git:v3.5 -> git:v3.7.3"));
  EXPECT_THAT(targets_for(changes.moved[0].candidate, {"native", "aarch64"}, {}),
              ElementsAre("native"));
  EXPECT_EQ(moves({}, {{"xla/third_party/dnn/a.patch", "two"}}).size(), 1U);
  EXPECT_EQ(changes.moved[0].baseline.patches.of_onednn.at(0).text, "one");
  EXPECT_EQ(changes.moved[0].candidate.patches.of_onednn.at(0).text, "two");
  EXPECT_THAT(targets_for(changes.moved[0].candidate, {"native"}, {}), ElementsAre("aarch64"));
  EXPECT_THAT(moves({}, {{"xla/workspace2.bzl", workspace("v3.7.3", "v24.12")}},
                    "[[pin]]\nname='*acl*'\ntargets=['aarch64:max']"),
              ElementsAre(testing::EndsWith("-> git:v3.2.1, 1 patch, ACL v24.12, 1 patch")));
  EXPECT_THAT(targets_for(changes.moved[0].candidate, {"native"}, {}), ElementsAre("aarch64:max"));
  EXPECT_THAT(moves({}, {{"xla/workspace2.bzl", ""},
                         {"xla/third_party/dnn/workspace.bzl", workspace("v3.7.3", "v24.12")}}),
              IsEmpty());
  moves({}, {{"xla/third_party/dnn/a.patch", ""}});
  EXPECT_THAT(obstacle_of(changes.moved.at(0)), HasSubstr("a.patch is not in the repository"));
}

TEST_F(Pinned, APinWithANewNameSucceedsTheNewestAndNotTheOneThatLeaves) {
  EXPECT_THAT(
      moves({{"w.bzl", bazel_pin("mkl_dnn", "v0.21.3") + bazel_pin("mkl_dnn_v1", "v2.7.1")}},
            {{"w.bzl", bazel_pin("mkl_dnn_v1", "v2.7.1") + bazel_pin("onednn", "v3.2")}}),
      ElementsAre("w.bzl: git:v2.7.1 -> git:v3.2"));
  EXPECT_EQ(changes.removed.at(0).name, "mkl_dnn");
}

TEST_F(Pinned, BazelIsReadAsPeopleWriteIt) {
  const std::string archive = "https://github.com/oneapi-src/oneDNN/archive/";
  for (const auto& text :
       {"# old Mac\rV = '3.7'\rhttp_archive(name='d', url='" + archive + "v%s.zip' % V)",
        "V = '3.7'\r\nhttp_archive(name = 'd', urls = ['" + archive +
            "v{v}.tar.gz'.format(v = V)])\r\n",
        "\xEF\xBB\xBF'''It's (a doc'''\nV = 'v3.7'\nx.y(name = 'd', urls = ['" + archive +
            "' + V + '.tar.gz'])",
        "maybe(http_archive, name='d', urls=['https://mirror.example/" + archive.substr(8) +
            "v3.7.tar.gz'])",
        "# " + util::replace_all(bazel_pin("old", "v1"), "\n", " ") + "\n" +
            bazel_pin("d", "v3.7", "patch_file = None,"),
        std::string(
            "http_archive(name='d', strip_prefix='oneDNN-3.7', url='https://files.example/d.tgz')"),
        std::string(
            "new_git_repository(name='d', tag='v3.7', remote='https://github.com/intel/mkl-dnn')")})
    EXPECT_EQ(pin_in("MODULE.bazel", text), "git:v3.7") << text;
  EXPECT_EQ(
      pin_in("w.bzl",
             "f(name='d', url='https://git.example/a/onednn/-/archive/v3.7/onednn-v3.7.tar.gz')"),
      "git:https://git.example/a/onednn.git#v3.7");
  EXPECT_EQ(
      pin_in("w.bzl", "# Before oneDNN\n" + bazel_pin("cudnn", "v1", "", "NVIDIA/cudnn-frontend")),
      "");

  const auto loaded = "f(name='d', url='" + archive + "' + LOADED + '.zip')  # at 3.7\n";
  EXPECT_EQ(pin_in("w.bzl", loaded), "unreadable");
  EXPECT_EQ(pin_in("w.bzl", loaded, "[[pin]]\nfile='w.bzl'\npattern=')  # at {}'"), "git:v3.7");

  repository.change({{"p.patch", "--- src/a\n+++ src/a\n"}});
  pin_in("w.bzl", bazel_pin("d", "v3.7", "patches = [':p.patch'],"));
  EXPECT_EQ(changes.moved.at(0).candidate.patches.of_onednn.at(0).text,
            "--- a/src/a\n+++ b/src/a\n");
}

TEST_F(Pinned, CMakeIsReadAsPeopleWriteIt) {
  for (const auto* text :
       {"# old Mac\rset(DNNL_TAG v3.7)\r",
        "SET(MKLDNN_REPOSITORY ${GIT_URL}/intel/mkl-dnn.git)\nSET(MKLDNN_TAG     v3.7)",
        "\xEF\xBB\xBFset (DNNL_TAG \"v3.7\" CACHE STRING \"the (tag\")\r\n",
        "#set(DNNL_TAG v1)\n#[[\nset(DNNL_TAG v2)\n]]\nset(V 3.7)\nset(\n  ONEDNN_TAG # now\n  "
        "v${V})",
        "set(DNNL_TAG v3.7)\nExternalProject_Add(p GIT_REPOSITORY "
        "https://github.com/oneapi-src/onednn.git GIT_TAG ${DNNL_TAG})",
        "ExternalProject_Add(${P} GIT_REPOSITORY \"https://github.com/01org/mkl-dnn.git\" GIT_TAG "
        "\"v3.7\")",
        "FetchContent_Declare(d URL "
        "https://github.com/uxlfoundation/oneDNN/archive/refs/tags/v3.7.tar.gz)"})
    EXPECT_EQ(pin_in("cmake/dnnl.cmake", text), "git:v3.7") << text;
  EXPECT_EQ(pin_in("CMakeLists.txt", "set(CUDNN_TAG v9)\nset(DNNL_LIBRARY_TYPE STATIC)"), "");
  EXPECT_THAT(moves({{"a.cmake", "set(MKLDNN_TAG v1.0.2)"}},
                    {{"a.cmake", ""}, {"b.cmake", cmake_pin("v1.1.1")}}),
              ElementsAre("b.cmake: git:v1.0.2 -> git:v1.1.1"));
  EXPECT_THAT(changes.removed, IsEmpty());
  EXPECT_THAT(
      moves({}, {{"b.cmake", cmake_pin("v2.0")}}, "[[pin]]\nname = 'dnnl_tag'\nignore = true"),
      testing::SizeIs(0));
}

TEST_F(Pinned, ASubmoduleHasItsFrameworksOptionsAndAclAndAGpuOnlyPinIsNone) {
  shows_options = true;
  const auto finder = [](const std::string& gpu_tag, const std::string& ukernel) {
    return "ExternalProject_Add(gpu GIT_REPOSITORY https://github.com/uxlfoundation/oneDNN "
           "GIT_TAG " +
           gpu_tag +
           " CMAKE_ARGS -DDNNL_CPU_RUNTIME=NONE)\nIF(CPU_POWER OR "
           "CPU_RISCV)\nSET(DNNL_EXPERIMENTAL_UKERNEL OFF)\nELSE()\n"
           "SET(DNNL_EXPERIMENTAL_UKERNEL " +
           ukernel + " CACHE BOOL \"\" FORCE)\nENDIF()\nSET(MKLDNN_CPU_RUNTIME \"OMP\")";
  };
  const auto script = [](const std::string& tag) {
    return Files{{".ci/install_acl.sh",
                  "# was v23.08\r\nACL_VERSION=${ACL_VERSION:-\"" + tag +
                      "\"}\r\ngit clone https://github.com/ARM-software/ComputeLibrary.git -b "
                      "$ACL_VERSION\r\n"}};
  };
  GitRepository ideep(folder / "ideep");
  repository.link("third_party/ideep", "../ideep", ideep.link("mkl-dnn", core::upstream_url, one));
  EXPECT_THAT(
      moves({{"find.cmake", finder("v3.7", "OFF")}}, {{"find.cmake", finder("v3.8", "OFF")}}),
      IsEmpty());
  repository.change({{"find.cmake", finder("v3.8", "TRUE")}});
  EXPECT_THAT(
      moves(),
      ElementsAre(testing::EndsWith(
          "DNNL_CPU_RUNTIME=OMP, DNNL_EXPERIMENTAL_UKERNEL=ON, ONEDNN_BUILD_GRAPH=ON by default")));
  EXPECT_THAT(moves(script("v25.02"), script("v52.6.0")),
              ElementsAre(testing::ContainsRegex("ACL v25.02.*ACL v52.6.0")));
  EXPECT_THAT(targets_for(changes.moved.at(0), {"x86-64"}, {}), ElementsAre("aarch64"));
  put(repository.folder() / ".ci/install_acl.sh", script("v52.8.0").begin()->second);
  repository.link("third_party/ideep", "../ideep", ideep.link("mkl-dnn", core::upstream_url, two));
  ASSERT_EQ(moves().size(), 1U);
  EXPECT_THAT(targets_for(changes.moved[0], {"x86-64"}, {}), ElementsAre("x86-64", "aarch64"));
}

TEST_F(Pinned, CMakeHasAPinForEachArchitectureThatItsBranchesName) {
  const auto file = [](const std::string& of_arm, const std::string& of_x86,
                       const std::string& acl) {
    const auto declare = [](const std::string& tag) {
      return "FetchContent_Declare(oneDNN GIT_REPOSITORY https://github.com/oneapi-src/oneDNN.git "
             "GIT_TAG " +
             tag + ")\n";
    };
    return Files{{"cpu.cmake",
                  "if((AVX2_FOUND AND NOT OFF) OR (ASIMD_FOUND AND NOT APPLE))\nif(ASIMD_FOUND)\n"
                  "FetchContent_Populate(acl GIT_REPOSITORY "
                  "https://github.com/ARM-software/ComputeLibrary GIT_TAG " +
                      acl + ")\n" + declare(of_arm) + "else()\n" + declare(of_x86) +
                      "endif()\nset(ONEDNN_ENABLE_PRIMITIVE "
                      "\"REORDER;MATMUL\")\nset(ONEDNN_CPU_RUNTIME $ENV{X})\n"
                      "if(A)\nset(DNNL_ENABLE_WORKLOAD TRAINING)\nelse()\nset(DNNL_ENABLE_WORKLOAD "
                      "INFERENCE)\nendif()\n"
                      "elseif(POWER10_FOUND)\n" +
                      declare("v1") + "endif()"}};
  };
  EXPECT_THAT(moves(file("v2", "v2", "${ELSEWHERE}"), file("v3", "v3", "${ELSEWHERE}")),
              ElementsAre("cpu.cmake: git:v2 -> git:v3"));
  EXPECT_THAT(moves(file("v3", "v3", "v52"), file("v3", "v3", "v53")),
              ElementsAre(HasSubstr("ACL v53")));
  EXPECT_THAT(changes.moved.at(0).candidate.options,
              ElementsAre("DNNL_ENABLE_PRIMITIVE=MATMUL;REORDER"));
  for (const auto& [arm, x86, moved] :
       {std::tuple{"v4", "v3", "aarch64"}, {"v4", "v5", "x86_64"}, {"v5", "v5", "aarch64"}}) {
    repository.change(file(arm, x86, "v53"));
    ASSERT_EQ(moves().size(), 1U) << arm << x86;
    EXPECT_EQ(changes.moved[0].candidate.architecture, moved);
    EXPECT_THAT(changes.removed, IsEmpty());
  }
}

TEST_F(Pinned, ABazelPinHasTheOptionsOfItsBuildFileOrElseTensorFlowsDefault) {
  shows_options = true;
  repository.change(
      {{"workspace2.bzl", bazel_pin("onednn", "v3.5", "build_file = '@tsl//dnn:a.BUILD',")}});
  repository.change({{"third_party/tsl/dnn/a.BUILD", R"(
_DNNL_RUNTIME_OMP = {"a": "#define DNNL_CPU_RUNTIME DNNL_RUNTIME_OMP"}
_DNNL_RUNTIME_THREADPOOL = {"a": "#define DNNL_CPU_RUNTIME DNNL_RUNTIME_THREADPOOL"}
common = ["#undef DNNL_EXPERIMENTAL", "#define DNNL_EXPERIMENTAL_SPARSE", "#define BUILD_PRIMITIVE_ALL 0",
  "#define BUILD_MATMUL 1", "#define BUILD_RNN 0", "#define BUILD_REORDER 1", "#define BUILD_AVX2 1"]
select({":openmp": _DNNL_RUNTIME_OMP, "//conditions:default": _DNNL_RUNTIME_THREADPOOL}))"}});
  EXPECT_THAT(
      moves(),
      ElementsAre("workspace2.bzl: git:v3.5, DNNL_CPU_RUNTIME=THREADPOOL by default -> git:v3.5, "
                  "DNNL_CPU_RUNTIME=THREADPOOL, DNNL_ENABLE_PRIMITIVE=MATMUL;REORDER, "
                  "DNNL_EXPERIMENTAL_SPARSE=ON"));
}

TEST_F(Pinned, APatternFindsATeamsOwnPinAndSaysWhenItNoLongerDoes) {
  const auto* config =
      "[[pin]]\nfile = 'tools/*.sh'\npattern = 'ONEDNN_VERSION={}'\npatches = 'patches/*'";
  EXPECT_THAT(
      moves({{"tools/a.sh", "  ONEDNN_VERSION=3.1.1\r\n"}},
            {{"tools/a.sh", "# ONEDNN_VERSION=3.1.1\nexport ONEDNN_VERSION=\"3.10.0\"; make\n"},
             {"patches/a.diff", "--- a/x\n+++ b/x\n"}},
            config),
      ElementsAre("tools/a.sh: git:v3.1.1 -> git:v3.10, 1 patch"));
  moves({}, {{"tools/a.sh", "DNNL_VERSION=3.11\n"}}, config);
  EXPECT_THAT(obstacle_of(changes.moved.at(0)), HasSubstr("no line of tools/*.sh has"));
}

TEST_F(Pinned, AFileThatIsTooLargeIsRefusedByName) {
  const Files huge{{"big.cmake", cmake_pin("v3.7") + std::string(17U << 20U, '\n')}};
  EXPECT_THAT(error_of<util::InputError>([&] { return moves({}, huge); }),
              HasSubstr("big.cmake: it has over 16 MiB"));
}

TEST(Starlark, AnyTextEndsAndOnePastALimitIsRefused) {
  const std::vector<std::string> parts{"(",      ")",    "[", "]",      ",", "=",  "+", "%", ".",
                                       "format", "name", "a", "'%s{}'", "'", "\n", "#", "\\"};
  EXPECT_TRUE(rc::check([&] {
    const auto text =
        util::join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(parts)), " ");
    for (const auto& call : forge::named_calls(text)) RC_ASSERT(call.contains("name"));
  }));
  std::string doubling = "a = 'x'\n";
  for (int count = 0; count < 60; ++count) doubling += "a = a + a\n";
  for (const auto& text : {doubling, std::string(100'000, '(')})
    EXPECT_THROW((void)forge::named_calls(text), util::InputError);
}

}  // namespace
}  // namespace upgate::test
