#include "system/cpu.hpp"
#include "tests/service/running.hpp"

namespace upgate::test {
namespace {

TEST_F(Running, TwoRunnersGiveOneVerdictWithAReportForX86AndOneForAnEmulatedA64fx) {
  if (const auto why = lack_of(emulation); !why.empty()) GTEST_SKIP() << why;
  put(folder / "upgate.toml",
      any_speed +
          "[[target]]\nname = 'intel'\narchitecture = 'x86-64'\nlabels = 'quiet'\n"
          "[[target]]\nname = 'fugaku'\narchitecture = 'aarch64'\ncpu = 'a64fx'\nlabels = 'spare'");
  environment["UPGATE_TOKEN"] = token("runner");
  serve();
  const auto one = runner("one", {"--label=quiet"});
  const auto two = runner("two", {"--label=spare"});
  api.token = environment["UPGATE_TOKEN"] = token("submit");
  const auto comparison =
      json_of({"submit", "debian:bookworm", "debian:trixie", "--server", api.url, "--wait",
               "--markdown=comment.md", "--target=intel,fugaku", "--case", sve_bug, "--budget=2",
               "--junit=tests.xml"});

  EXPECT_EQ(output.exit.code, 1);
  EXPECT_THAT(output.out,
              AllOf(StartsWith("FAIL  fugaku: 1 new wrong result"),
                    testing::ContainsRegex("\npass +fail +verdict"), HasSubstr("brg:sve_512")));
  EXPECT_THAT(system::read_file(folder / "tests.xml"),
              HasSubstr(R"("fugaku" tests="2" failures="2")"));
  EXPECT_EQ(comparison, api.get("comparisons/1"));
  EXPECT_EQ(comparison["jobs"][0]["runner"], "one");
  EXPECT_EQ(comparison["jobs"][1]["runner"], "two");
  ASSERT_EQ(comparison["reports"].size(), 2U);
  for (const bool emulated : {false, true}) {
    const auto& report = comparison["reports"][emulated ? 1 : 0];
    EXPECT_EQ(report["emulated"], emulated);
    EXPECT_EQ(report["baseline"]["version"], "2.6.3");
    EXPECT_EQ(report["candidate"]["version"], "3.7.2");
    EXPECT_EQ(report["cases"][0]["observations"].empty(), emulated);
  }
  EXPECT_THAT(api.call("GET", "jobs/2/files/candidate.log").text, HasSubstr("matmul,brg:sve_512"));
  EXPECT_THAT(system::read_file(folder / "comment.md"),
              AllOf(HasSubstr("**fugaku: 1 new wrong result"), HasSubstr("| `intel` | ✅ PASS |")));
}

TEST_F(Running, AnyX86RunnerTakesAJobForACpuAndAnIsaThatItLacks) {
  if (system::architecture() != "x86_64") GTEST_SKIP() << "this machine is no x86";
  serve({});
  const auto comparison =
      api.outcome(api.submit({{"targets", {"x86-64:granite-rapids"}},
                              {"isa", "avx512_core_amx"},
                              {"cases", {"--matmul --dt=bf16 64x256:256x256"}}}));
  EXPECT_EQ(comparison["verdict"], "pass");
  const auto& report = comparison["reports"][0];
  EXPECT_EQ(report["dispatch_only"], true);
  EXPECT_THAT(report["cases"][0]["candidate"].value("implementation", ""), HasSubstr("amx"));
}

TEST_F(Running, ServeAloneIsAWholeServiceWhoseResultsStay) {
  serve({});
  put(folder / "my model.txt", "--matmul 8x8:8x8\n");
  const auto submit = [&](const Arguments& more) {
    Arguments arguments{"submit",      "debian:bookworm", "debian:trixie",           "--server",
                        api.url + "/", "--wait",          "--workload=my model.txt", "--no-timing"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    output = upgate(arguments);
    return output.exit.code;
  };
  EXPECT_EQ(submit({"--html=report.html"}), 0);
  EXPECT_THAT(output.out, StartsWith("PASS"));
  EXPECT_THAT(output.err, HasSubstr("Its page is " + api.url + "/comparisons/1\n"));
  EXPECT_THAT(system::read_file(folder / "report.html"), HasSubstr("8x8:8x8"));
  EXPECT_EQ(submit({"--isa=avx9"}), 2) << "only the runner can tell";
  EXPECT_THAT(output.out, HasSubstr("neither version knows the ISA"));
  EXPECT_EQ(submit({"--target=mips"}), 2);
  EXPECT_THAT(output.err, HasSubstr("there is no target 'mips'"));

  EXPECT_EQ(upgate({"backup", "copy.db", "--data=data"}).exit.code, 0);
  const auto stored = api.get("comparisons/1");
  server->terminate();
  EXPECT_EQ(exit_of(server), 0);
  EXPECT_THAT(processes_with(folder.path()), IsEmpty());
  for (const auto& line : util::split(util::trim(log_of("server")), '\n'))
    EXPECT_TRUE(json::parse(line).contains("event"));

  system::reset_folder(folder / "data");
  fs::rename(folder / "copy.db", folder / "data/upgate.db");
  serve();
  EXPECT_EQ(api.get("comparisons/1"), stored);
}

TEST_F(Running, SubmitKeepsAFilePrivateAndItsCommentIsAlwaysThePublicPart) {
  serve({});
  // The second case is in no version, so that "Not tested" has a shape too.
  for (const auto* file : {"flagged.txt", "declared.txt"})
    put(folder / file, "--matmul 7717x3:3x5n*9\n--matmul --dt=s32:s32:u8 7717x2:2x5\n");
  put(folder / "mine.toml", "workload = [{name = 'ours', file = 'declared.txt', private = true}]");
  // Which of the outputs have the shape.
  const auto telling = [&](const Arguments& more) {
    Arguments arguments{
        "submit",       "debian:bookworm", "debian:trixie", "--server",    api.url,
        "--wait",       "--no-timing",     "--html=page",   "--json=json", "--markdown=comment",
        "--junit=junit"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    output = upgate(arguments);
    EXPECT_EQ(output.exit.code, 0) << output.err << output.out;
    put(folder / "text", output.out + output.err);
    auto names = util::words("text json page comment junit");
    std::erase_if(names, [&](auto& name) {
      return !util::contains(system::read_file(folder / name), "7717x");
    });
    return util::join(names, " ");
  };
  EXPECT_EQ(telling({"--workload=flagged.txt", "--private"}), "");
  EXPECT_EQ(telling({"--workload=declared.txt", "--config=mine.toml"}), "");
  EXPECT_EQ(telling({"--workload=flagged.txt", "--private", "--show-private"}), "text json page");
  for (const auto* path : {"comparisons/1", "comparisons/2", "comparisons/3"})
    EXPECT_THAT(api.call("GET", path).text, Not(HasSubstr("7717x")));

  EXPECT_EQ(telling({"--workload=flagged.txt"}), "text json page comment");
  const std::string id = api.get("comparisons/4")["submission"]["workloads"][0];
  EXPECT_THAT(
      upgate({"submit", "v1", "v2", "--server", api.url, "--private", "--workload", id}).err,
      HasSubstr("as a public workload"));
}

TEST_F(Running, AnOperatorsWorkloadWithNoCasesIsNoPass) {
  put(folder / "odd.log", "dnnl_verbose,exec,cpu,novelty,jit,undef,,,,6x8,1\n");
  put(folder / "upgate.toml", "workload = [{name = 'odd', file = 'odd.log'}]");
  serve({});
  auto job = small_job();
  job["workloads"] += "odd";
  const auto comparison = api.outcome(api.submit(job));
  EXPECT_EQ(comparison["verdict"], "undecided");
  EXPECT_THAT(comparison.value("reason", ""), HasSubstr("only 0 % of the time of odd ran"));
  EXPECT_EQ(api.call("POST", "workloads", system::read_file(folder / "odd.log")).status, 422);
}

TEST_F(Running, APrivateWorkloadsCrashFailsTheComparisonAndItsShapesReachNobodyElse) {
  // oneDNN 3.7.2 gets this reorder wrong on every CPU.
  put(folder / "ranker.txt", "--reorder --strides=4x1:4x1 2x2\n--matmul 7717x3:3x5\n");
  put(folder / "upgate.toml", R"([[workload]]
name = "ranker"
file = "ranker.txt"
private = true
labels = ["internal"]
[[workload]]
name = "serving"
private = true
build = [["c++", "application.cpp", "-o", "{work}/application", "-ldnnl"]]
command = ["sh", "-c", "{work}/application; echo 7717x3; [ {side} = baseline ] || kill -SEGV $$"]
)");
  fs::copy_file(UPGATE_TESTS "/support/application.cpp", folder / "application.cpp");
  const auto insider = token("private");
  api.token = token("submit");
  serve({"--label=internal"});
  const auto path = api.submit({{"workloads", {"ranker", "serving"}}, {"timing", false}});
  const auto comparison = api.outcome(path);
  EXPECT_EQ(comparison["verdict"], "fail");
  EXPECT_THAT(findings(comparison["reports"][0]), ElementsAre("new crash!", "new wrong-result!"));

  auto seen = log_of("server");
  for (const auto* view : {"comparisons", "comparisons/1", "jobs/1", "workloads", "/metrics"})
    seen += api.call("GET", view).text;
  const auto reader = std::exchange(api.token, insider);
  const auto whole = api.call("GET", path + "?private=true").text;
  const auto files = api.get("jobs/1?private=true")["files"];
  EXPECT_GT(files.size(), 8U);
  api.token = reader;
  for (const auto& file : files)
    seen += api.call("GET", "jobs/1/files/" + file.value("name", "")).text;
  for (const auto* shape : {"7717x3", "4x1:4x1"}) {
    EXPECT_TRUE(util::contains(whole, shape));
    EXPECT_FALSE(util::contains(seen, shape)) << shape;
  }
}

TEST_F(Running, AJobSeesNoTokenNoDatabaseAndNoNetworkAndCannotWriteTheCache) {
  put(folder / "upgate.toml", R"toml([[workload]]
name = "look"
build = ["sh", "-c", """
cat /proc/[0-9]*/environ /proc/net/dev; find . -type f; ulimit -d
touch {include}/planted || echo read-only"""]
[service]
memory-gb = 2)toml");
  api.token = token("admin");
  serve({});
  EXPECT_EQ(api.outcome(api.submit({{"workloads", {"look"}}, {"timing", false}}))["verdict"],
            "pass");
  const auto seen = api.call("GET", "jobs/1/files/look-candidate-build.log").text;
  for (const auto* shown : {"./upgate.toml", "lo:", "\n1953125\n", "read-only\n"})
    EXPECT_THAT(seen, HasSubstr(shown));
  for (const auto* hidden : {"UPGATE_TOKEN", "upgate.db", "assignment", "eth0"})
    EXPECT_THAT(seen, Not(HasSubstr(hidden)));
}

TEST_F(Running, WithoutASandboxJobsAreRefusedUnlessTheOperatorOptsOut) {
  fs::permissions(put(folder / "bin/bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n"),
                  fs::perms::owner_all);
  environment["PATH"] = (folder / "bin:/usr/bin:/bin").string();
  for (const auto& arguments : {Arguments{"serve", "--data=data", "--listen=127.0.0.1:0"},
                                Arguments{"runner", "--server=http://127.0.0.1:0"}}) {
    output = upgate(arguments);
    EXPECT_EQ(output.exit.code, 2);
    EXPECT_THAT(output.err, AllOf(HasSubstr("no namespaces"), HasSubstr("--no-sandbox")));
  }
  serve({"--no-sandbox"});
  EXPECT_EQ(api.call("POST", "workloads", "--eltwise 8").status, 422);
  EXPECT_EQ(
      api.call("POST", "workloads", R"({"cases": [{"id": "--eltwise 8", "calls": 1}]})").status,
      201);
  EXPECT_EQ(api.outcome(api.submit({{"cases", {"--eltwise 8"}}, {"timing", false}}))["verdict"],
            "pass");
}

TEST_F(Running, ARunnerWhoseSpoolIsFullSaysSoAndStays) {
  put(folder / "upgate.toml", "service.attempts = 1");
  serve();
  auto line = command({"runner", "--server", api.url, "--spool=spool"});
  line.arguments.insert(line.arguments.begin(),
                        {"/usr/bin/bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--size",
                         "4096", "--tmpfs", folder / "spool"});
  const auto cramped = start("cramped", line);
  const auto job = api.outcome(api.submit(small_job()))["jobs"][0];
  EXPECT_EQ(job["cause"], "infrastructure");
  EXPECT_THAT(job.value("reason", ""), HasSubstr("No space left on device"));
  EXPECT_FALSE(cramped->wait(system::Clock::now()));
}

TEST_F(Running, AnUploadCannotNameTheServersFiles) {
  serve();
  const auto secret =
      put(fs::temp_directory_path() / util::words(folder.path().filename().string()).back(),
          "--eltwise 7717\n");
  const auto answer = api.call("POST", "workloads", "--batch=" + secret.string());
  fs::remove(secret);
  EXPECT_EQ(answer.status, 422);
  EXPECT_THAT(answer.text, HasSubstr("is not beside it"));
  const auto id = api.call("POST", "workloads?private=true", "--eltwise 8").body.value("id", "");
  EXPECT_EQ(api.call("GET", "workloads/" + id).status, 403);
  EXPECT_EQ(api.get("workloads/" + id + "?private=true")["cases"].size(), 1U);
}

TEST_F(Running, AFinishedReportOutlastsAnOutageOfTheServerAndAKillOfItsRunner) {
  put(folder / "upgate.toml", gate);
  serve();
  auto one = runner("one");
  const auto path = reach_gate();
  server.reset();
  put(folder / "open", "");
  ASSERT_TRUE(eventually([&] { return util::contains(log_of("one"), "keeping the result"); }));
  one.reset();
  fs::remove(folder / "open");
  serve();
  one = runner("one");
  const auto comparison = api.outcome(path);
  EXPECT_EQ(comparison["verdict"], "pass");
  EXPECT_EQ(comparison["jobs"][0]["failures"], 0);
}

TEST_F(Running, AStoppedRunnerHandsItsJobBackAndCancellingEndsItsProcesses) {
  put(folder / "upgate.toml", gate + std::string("[service]\nlease = 4"));
  serve();
  auto one = runner("one");
  const auto path = reach_gate();
  one->terminate();
  EXPECT_EQ(exit_of(one), 0);
  const auto job = api.get(path)["jobs"][0];
  EXPECT_EQ(job["state"], "queued");
  EXPECT_EQ(job["failures"], 0);
  EXPECT_TRUE(eventually([&] { return !is_at_gate(); }));

  one = runner("one");
  ASSERT_TRUE(eventually([&] { return is_at_gate(); }));
  api.call("POST", path + "/cancel");
  EXPECT_TRUE(eventually([&] { return !is_at_gate(); }));
  EXPECT_EQ(api.outcome(api.submit(small_job()))["verdict"], "pass");
}

TEST_F(Running, AJobPastItsTimeLimitOrOnABrokenMachineIsUndecided) {
  put(folder / "upgate.toml", gate + std::string("[service]\nlease = 2\njob-timeout = 1.5"));
  serve();
  auto one = runner("one");
  auto comparison = api.outcome(api.submit({{"workloads", {"gate"}}}));
  EXPECT_EQ(comparison["verdict"], "undecided");
  EXPECT_EQ(comparison["jobs"][0]["cause"], "time-limit");

  one.reset();
  put(folder / "upgate.toml", "[service]\nlease = 2");
  serve();
  use_an_empty_cache();
  environment["PATH"] = folder / "bin";
  one = runner("one", {"--no-sandbox"});
  comparison = api.outcome(api.submit());
  EXPECT_EQ(comparison["verdict"], "undecided");
  EXPECT_EQ(comparison["jobs"][0]["cause"], "infrastructure");
  EXPECT_EQ(comparison["jobs"][0]["failures"], 3);
  EXPECT_EQ(comparison["reports"], json::array());
}

TEST_F(Running, ARecommendationRunsAsAJob) {
  serve({});
  const json asked{{"specs", {"debian:bullseye", "debian:bookworm", "debian:trixie"}},
                   {"workloads", small_job()["workloads"]},
                   {"required", {"--reorder --strides=4x1:4x1 2x2"}},
                   {"timing", false}};
  const auto path =
      "searches/" + api.call("POST", "recommendations", asked.dump()).body.value("id", "");
  for (int left = 10; left > 0 && api.get(path + "?wait=60")["verdict"].is_null();) --left;
  EXPECT_EQ(api.get(path)["result"]["recommended"]["spec"], "debian:bookworm");
  EXPECT_THAT(system::HttpClient().send({"GET", api.url + "/" + path}).body,
              AllOf(HasSubstr("take it"), HasSubstr("lacks the fix")));
}

}  // namespace
}  // namespace upgate::test
