// A team's own command, built and run against two real releases.
#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "tests/support/binary.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;

class Command : public Binary {
 protected:
  // The script runs after the program. A script's own figures keep the clock out of the tests.
  json compared(const std::string& script, const std::string& keys = "",
                Arguments flags = {"--no-timing"}) {
    put(folder / "run.sh", "\"$UPGATE_WORK/app\" || exit\n" + script + "\n");
    return declared(build + "command = ['sh', 'run.sh']\n" + keys, std::move(flags));
  }

  json declared(const std::string& keys, Arguments flags = {"--no-timing"}) {
    fs::copy_file(UPGATE_TESTS "/support/application.cpp", folder / "app.cpp",
                  fs::copy_options::skip_existing);
    put(folder / "upgate.toml", "[[workload]]\nname = 'app'\n" + keys);
    flags.insert(flags.begin(), {"compare", "debian:bullseye", candidate, "--workload=app"});
    return json_of(flags);
  }

  std::string candidate = "debian:bookworm";
  const std::string build = "build = ['c++', 'app.cpp', '-ldnnl', '-o', '{work}/app']\n";
  const std::string on_candidate = "[ $UPGATE_SIDE = baseline ] || ";
};

TEST_F(Command, ItRunsOnEachInstallEvenWithANewerGlibcAndItsMetricIsCompared) {
  if (const auto refusal = error_of(system::check_sandbox); !refusal.empty())
    GTEST_SKIP() << refusal;
  candidate = "debian:trixie";
  const auto report =
      compared("n=200; " + on_candidate +
                   R"(n=100.0; echo "warm: 7 items/s"; echo "rate:   $n items/s, 3 runs")",
               "metric = 'rate: {} items/s'\nhigher-is-better = true\n", {"--budget=60"});
  const auto& workload = report["workloads"][0];
  EXPECT_THAT(findings(report), ElementsAre("new slower!")) << output.out;
  EXPECT_NEAR(workload.value("speedup", 0.0), 0.5, 1e-9);
  EXPECT_EQ(workload["command"]["metric"], (json{{"baseline", 200}, {"candidate", 100}}));
  EXPECT_TRUE(workload["command"]["kernels"].is_array());
  EXPECT_THAT(system::read_file(workload["command"]["logs"].value("baseline", "")),
              HasSubstr("v2.0.0"));
  EXPECT_THAT(system::read_file(workload["command"]["logs"].value("candidate", "")),
              HasSubstr("v3.7.2"));
}

TEST_F(Command, GoogleBenchmarksTimesAreAddedUp) {
  const auto report = compared(
      "n=5; " + on_candidate +
          R"(n=2; echo '{"benchmarks": [{"name": "a", "real_time": '$n', "time_unit": "us"},
    {"name": "a_stddev", "aggregate_name": "stddev", "real_time": 9e9}, {"name": "b", "real_time": 1000, "time_unit": "ns"}]}' > "$UPGATE_WORK/b.json")",
      "benchmark-json = '{work}/b.json'\n", {"--budget=60"});
  EXPECT_NEAR(report["workloads"][0].value("speedup", 0.0), 2, 1e-9) << output.out;
  EXPECT_EQ(report["verdict"], "pass");
}

TEST_F(Command, AMetricThatIsMissingStaleOrAmbiguousIsNeverAPass) {
  put(folder / "old.json", R"({"benchmarks": [{"name": "a", "real_time": 1}]})");
  for (const auto& [keys, cause] : {std::pair{"metric = 'took {}'", "no line of its output has"},
                                    {"metric = 'rate {}'", "'1,234', and must be"},
                                    {"benchmark-json = 'old.json'", "did not write"}}) {
    EXPECT_EQ(compared("echo rate 1,234", keys, {"--budget=60"})["verdict"], "undecided");
    EXPECT_THAT(output.out, HasSubstr(cause));
  }
}

TEST_F(Command, ANewCrashKeepsItsLogAndSaysWhatThatShows) {
  const auto report = compared(on_candidate + "kill -SEGV $$");
  EXPECT_THAT(findings(report), ElementsAre("new crash!"));
  EXPECT_THAT(output.out, AllOf(HasSubstr("SIGSEGV; in 6 of 6 runs"),
                                HasSubstr("not whether oneDNN is at fault")));
  EXPECT_THAT(system::read_file(report["workloads"][0]["command"]["logs"].value("candidate", "")),
              HasSubstr("exec,cpu,matmul"));

  compared(on_candidate + "kill -SEGV $$", "private = true", {"--no-timing", "--public"});
  EXPECT_EQ(output.exit.code, 1);
  EXPECT_THAT(output.out + system::read_file(folder / "out.json"),
              AllOf(HasSubstr("SIGSEGV"), Not(HasSubstr("37x37")), Not(HasSubstr("run.sh")),
                    Not(HasSubstr("failure.log"))));
}

TEST_F(Command, FailuresAreNewPreExistingOrFlaky) {
  EXPECT_THAT(findings(compared(on_candidate + "exit 1")), ElementsAre("new wrong-result!"));
  EXPECT_THAT(findings(compared("exit 1")), ElementsAre("pre-existing wrong-result"));
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_THAT(
      findings(compared(on_candidate + "{ echo >> runs; [ $(($(wc -l < runs) % 3)) != 1 ]; }")),
      ElementsAre("flaky wrong-result"));
  EXPECT_EQ(output.exit.code, 0);
  EXPECT_THAT(findings(compared(on_candidate + "sleep 60", "timeout = 3")),
              ElementsAre("new timeout!"));
}

TEST_F(Command, ABuildThatBreaksIsABuildFinding) {
  put(folder / "old.cpp",
      "#include <dnnl.h>\nstatic_assert(DNNL_VERSION_MINOR == 0, \"too new\");\n");
  EXPECT_THAT(findings(declared("build = ['c++', '-fsyntax-only', 'old.cpp']")),
              ElementsAre("new build!"));
  EXPECT_THAT(output.out, AllOf(StartsWith("FAIL  app no longer builds"), HasSubstr("too new")));
}

TEST_F(Command, NothingIsComparedUnlessTheIntendedLibraryRan) {
  const auto other = debian("bullseye").tree.library.parent_path().string();
  const auto refusal = [&](const json& report) {
    EXPECT_EQ(report["verdict"], "undecided");
    EXPECT_TRUE(report["workloads"][0]["speedup"].is_null());
    return report["not_tested"].dump();
  };
  EXPECT_THAT(refusal(declared("command = ['true']", {})), HasSubstr("never loaded"));
  EXPECT_THAT(
      refusal(declared(build + "command = ['sh', '-c', '\"$UPGATE_WORK/app\" > /dev/null']", {})),
      HasSubstr("hides oneDNN's standard output"));
  EXPECT_THAT(refusal(compared("echo 'dnnl_verbose,info,oneDNN v1.7.0'", "", {})),
              HasSubstr("a copy of its own"));
  environment["OTHER"] = other;
  EXPECT_THAT(
      refusal(declared(
          build +
              R"(command = ['sh', '-c', 'LD_LIBRARY_PATH="$OTHER:$LD_LIBRARY_PATH" "$UPGATE_WORK/app"'])",
          {})),
      HasSubstr("on the candidate, it loaded " + other));
}

}  // namespace
}  // namespace upgate::test
