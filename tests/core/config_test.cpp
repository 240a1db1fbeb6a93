#include "core/config.hpp"

#include "core/error.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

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
    EXPECT_THAT(error_of<core::InputError>([&] { return core::parse_config(text, "f"); }),
                AllOf(StartsWith("f, line "), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace upgate::test
