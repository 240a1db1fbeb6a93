#include "core/config/config.hpp"

#include "tests/support/common.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {

TEST(Config, ARepositorysFileAmendsTheOperatorsAndBringsNoTargetOfItsOwnToIt) {
  const auto own = core::parse_config(
      "block.api = true\npull-requests.threads = 2\n[[target]]\nname = 'a'", "own");
  const auto config = core::parse_config(
      "\xEF\xBB\xBF[Pull_Requests]\r\ntiming = false\r\n[branches]\r\nNo_Nightly = "
      "'Warn'\r\nrelease = 'stable'",
      "theirs", own);
  EXPECT_TRUE(config.policy.blocking.contains(core::Kind::api));
  EXPECT_EQ(config.pull_requests.run.threads, 2);
  EXPECT_FALSE(config.pull_requests.run.is_timed);
  EXPECT_EQ(config.branches.no_nightly, core::Strictness::warn);
  EXPECT_THAT(config.branches.release, ElementsAre("stable"));
  EXPECT_THAT(config.targets, IsEmpty());
}

TEST(Config, AMistakeInTheTablesForPullRequestsSaysWhatToWrite) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"[[pin]]\nfile = 'a'\npattern = 'V=(.*)'", "no regular expression"},
           {"[[pin]]\npattern = 'V={}'\nname = 'a'", "needs its 'file'"},
           {"[[pin]]\nfile = '../a'", "from the repository's root"},
           {"[[pin]]\nfile = 'a'\npattern = 'V={}'\nspec = 'prefix:/{}'", "starts with git:"},
           {"[branches]\nunreleased = true", R"("off", "warn" or "refuse")"},
           {"[github]\napp-id = 1", "needs 'repositories'"},
           {"[github]\nrepositories = ['https://github.com/a/b']", "expected OWNER/NAME"},
           {"[github]\nrepositories = ['a/b']\napi-url = 'https://me:secret@git.example'",
            "without credentials"}})
    EXPECT_THAT(error_of<util::InputError>([&] { return core::parse_config(text, "f"); }),
                HasSubstr(message));
}

TEST(Config, WorkloadsAreFilesOrCommandsBesideTheFile) {
  const auto declared = core::parse_config(R"(
[[workload]]
name = "ranker"
file = "models/a.onnx"
dims = { Batch = 4 }
private = true

[[workload]]
name = "bench"
build = [["cmake", "-B", "{work}"], ["make", "a b"]]
command = "./bench --fast"
metric = "{} items/s"
higher_is_better = true
environment = { SEED = 3 }
)",
                                           "ci/upgate.toml")
                            .workloads;
  ASSERT_EQ(declared.size(), 2U);
  EXPECT_EQ(declared[0].file, "ci/models/a.onnx");
  EXPECT_EQ(declared[0].dims.at("Batch"), 4);
  EXPECT_TRUE(declared[0].is_private && !declared[0].command);
  const auto command = declared[1].command.value_or(core::Command{});
  EXPECT_THAT(command.build,
              ElementsAre(ElementsAre("cmake", "-B", "{work}"), ElementsAre("make", "a b")));
  EXPECT_THAT(command.run, ElementsAre("./bench", "--fast"));
  EXPECT_EQ(command.directory, "ci");
  EXPECT_EQ(command.environment.at("SEED"), "3");
  EXPECT_TRUE(command.higher_is_better && command.is_timed);
}

TEST(Config, AWorkloadThatWouldDoSomethingElseIsRefused) {
  for (const auto& [keys, message] :
       {std::pair{"command = 'a | tee b'", "No shell reads it"},
        {"command = 'X=1 a'", "'environment'"},
        {"command = ['a', 1]", "all in quotes"},
        {"command = ['a']\nmetric = 'took (\\d+)'", "no regular expression"},
        {"command = ['a']\nhigher-is-better = true", "needs a 'metric'"},
        {"command = ['a']\nfile = 'b'", "either a 'file'"},
        {"file = 'b'\nprivat = true", "Did you mean 'private'?"},
        {"file = 'b'\nprivate = 'yes'", "true or false"},
        {"file = 'b'\n[[workload]]\nname = 'A'\nfile = 'c'", "two workloads"}}) {
    const auto text = std::string("[[workload]]\nname = 'a'\n") + keys;
    EXPECT_THAT(error_of<util::InputError>([&] { return core::parse_config(text, "f"); }),
                AllOf(StartsWith("f, line "), HasSubstr(message)));
  }
}

TEST(Config, TargetsAndTheServiceAreReadInAnyOrderAndLetterCase) {
  const auto config = core::parse_config(R"(
[service]
default-targets = ["X86_64", "Graviton"]
Allow_Sources = "GIT:v3.*"
memory-gb = 4

[[target]]
name = "graviton"
architecture = "AArch64"
labels = "Quiet"
cmake-options = ["-DDNNL_CPU_RUNTIME=SEQ"]
)",
                                         "f");
  EXPECT_THAT(config.service.default_targets, ElementsAre("x86-64", "graviton"));
  EXPECT_THAT(config.service.sources, ElementsAre("git:v3.*"));
  EXPECT_EQ(config.service.memory, 4'000'000'000);
  ASSERT_EQ(config.targets.size(), 1U);
  EXPECT_EQ(config.targets[0].architecture, core::aarch64);
  EXPECT_THAT(config.targets[0].labels, ElementsAre("quiet"));
  EXPECT_THAT(config.targets[0].cmake_options, ElementsAre("DNNL_CPU_RUNTIME=SEQ"));
}

TEST(Config, ATargetOrAnAllowListThatCannotWorkIsRefused) {
  for (const auto& [text, message] :
       {std::pair{"[[target]]\ncompiler = 'g++'", "needs a 'name'"},
        {"[[target]]\nname = 'native'", "already a target"},
        {"[[target]]\nname = 'a'\ncpu = 'a64fx'", "need architecture"},
        {"[[target]]\nname = 'a'\nbuild-only = true\nneeds-speed = true", "cannot report speed"},
        {"[[target]]\nname = 'a'\nconstraint = 'quiet'", "needs a 'partition'"},
        {"[service]\ndefault-targets = ['mips']", "no target 'mips'"},
        {"[service]\nallow-sources = ['prefix:/opt']", "takes only"},
        {"[service]\nallow-sources = ['git:https://*.example/x#v1']", "each URL in full"}}) {
    const std::string typed = text;
    EXPECT_THAT(error_of<util::InputError>([&] { return core::parse_config(typed, "f"); }),
                AllOf(StartsWith("f, line "), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace upgate::test
