// From a team's log to a verdict, through the binary.
#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/logs.hpp"

namespace upgate::test {
namespace {

class OwnFiles : public Binary {
 protected:
  OwnFiles() { put(folder / "my model.log", small_log + gpu_line); }

  const std::string gpu_line = "dnnl_verbose,exec,gpu,reorder,ocl,undef,,,,6x8,1\n";
};

TEST_F(OwnFiles, ALogOfOneEraReplaysOnOthersAndSaysWhatItSkips) {
  const auto report = json_of(
      {"compare", "debian:bullseye", "debian:trixie", "--workload", "my model.log", "--budget=3"});
  ASSERT_EQ(report["cases"].size(), 3U);
  for (const auto& each : report["cases"]) {
    EXPECT_EQ(each["baseline"]["status"], "ok")
        << "no release has a name for its layout: " << each["id"];
    EXPECT_EQ(each["candidate"]["status"], "ok") << each["id"];
  }
  const auto& workload = report["workloads"][0];
  EXPECT_EQ(workload["cases"][1]["calls"], 2);
  EXPECT_EQ(workload["replayed"]["time"], 0.8);
  EXPECT_TRUE(workload["speedup"].is_number());
  EXPECT_THAT(output.out,
              HasSubstr("1 call of my model.log (20.0 % of its time): it ran on a GPU"));
}

TEST_F(OwnFiles, ShowReadsTheStandardInputAndRanksByTime) {
  auto piped = command({"workload", "show", "-"});
  piped.arguments.insert(piped.arguments.begin(),
                         {"/bin/sh", "-c", "gzip < 'my model.log' | \"$@\"", "sh"});
  EXPECT_THAT(
      system::run(piped).out,
      testing::ContainsRegex(
          "80.0 % of its 5 calls.*goes to eltwise 30 %.*30 % +2 +jit:avx2 +--eltwise.*--conv"));
}

TEST_F(OwnFiles, RecordAndImportSaveTheSameWorkload) {
  const auto recorded = upgate({"workload", "record", "--private", "--", "sh", "-c",
                                "[ $ONEDNN_VERBOSE = 1 ] && cat 'my model.log'"});
  EXPECT_THAT(recorded.out, StartsWith("loading the model\nthe recording (private): 3 cases"));
  EXPECT_EQ(upgate({"workload", "import", "my model.log", "--private"}).out,
            system::read_file(folder / "workload.json"));
  EXPECT_EQ(json_of({"workload", "show", "workload.json"})["private"], true);

  EXPECT_THAT(upgate({"workload", "record", "--", "true"}).err, HasSubstr("workload.json exists"));
  EXPECT_THAT(upgate({"workload", "record", "-o", "b", "--", "true"}).err,
              HasSubstr("logged no execution"));
  EXPECT_THAT(upgate({"workload", "import", "my model.log", "-o", "./my model.log"}).err,
              HasSubstr("overwrite"));
  EXPECT_EQ(upgate({"workload", "record", "-o", "b", "--", "sh", "-c", "cat *.log; kill -SEGV $$"})
                .exit.code,
            1);
  EXPECT_THAT(system::read_file(folder / "b"), AllOf(HasSubstr("12x345"), HasSubstr("SIGSEGV")));
}

TEST_F(OwnFiles, ADeclaredPrivateFileIsOnlyNamedInPublic) {
  put(folder / "ci/a.toml",
      "\xEF\xBB\xBF[[workload]]\r\nname = 'ours'\r\nfile = '../my model.log'\r\nprivate = "
      "true\r\n");
  Arguments arguments{"compare",         "debian:trixie", "debian:trixie", "--config=ci/a.toml",
                      "--workload=Ours", "--no-timing"};
  EXPECT_THAT(json_of(arguments).dump(), HasSubstr("12x345"));
  arguments.emplace_back("--public");
  EXPECT_THAT(json_of(arguments).dump(), Not(HasSubstr("12x345")));
  EXPECT_THAT(output.out, AllOf(StartsWith("PASS"), HasSubstr("some or all of ours")));
}

TEST_F(OwnFiles, ALogWithNothingForTheCpuIsRefusedBeforeAnyWork) {
  use_an_empty_cache();
  const auto refused = upgate(
      {"compare", "debian:trixie", "debian:sid", "--workload", put(folder / "gpu.log", gpu_line)});
  EXPECT_EQ(refused.exit.code, 2);
  EXPECT_THAT(refused.err, HasSubstr("it ran on a GPU"));
}

}  // namespace
}  // namespace upgate::test
