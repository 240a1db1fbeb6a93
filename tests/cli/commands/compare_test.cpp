// The Contract, through the binary, on Debian's real packages.
#include <csignal>

#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/processes.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;

class Compare : public Binary {
 protected:
  // The default comparison without its suite.
  json compare_models(const std::string& baseline, const std::string& candidate) {
    return json_of({"compare", baseline, candidate, "--no-timing", "--workload=resnet50:f32",
                    "--workload=resnet50:int8", "--workload=bert:f32", "--workload=bert:int8"});
  }

  static void expect_all_cases_ok(const json& report) {
    EXPECT_FALSE(report["cases"].empty());
    for (const auto& each : report["cases"]) {
      for (const auto& side : {each["baseline"], each["candidate"]}) {
        ASSERT_EQ(side["status"], "ok") << each;
        EXPECT_THAT(side.value("checked", ""), testing::AnyOf("all", "sampled"));
        EXPECT_THAT(side.value("trace", ""),
                    HasSubstr("," + side.value("implementation", "") + ","));
      }
    }
  }

  void expect_no_worker_after(int signal) {
    const auto workers = later_processes_with(shared_cache() / "traces");
    const auto log = system::Descriptor::append_to(folder / "log");
    const system::Child child(
        command({"compare", "debian:bookworm", "debian:trixie", "--workload=resnet50", "--budget",
                 "500", "--json", "ended.json"}),
        log, log);
    ASSERT_TRUE(eventually(
        [&] { return system::read_file(folder / "log").find("Timing") != std::string::npos; }));
    ASSERT_TRUE(
        eventually([&] { return std::ranges::count(workers(), 'T', &Process::state) > 0; }));

    for (const auto& process : processes_with("ended.json")) kill(process.pid, signal);
    EXPECT_EQ(child.wait(system::Clock::time_point::max()).value_or(system::Exit{}).signal, signal);
    EXPECT_TRUE(eventually([&] { return workers().empty(); }));
    EXPECT_FALSE(fs::exists(folder / "ended.json"));
  }
};

TEST_F(Compare, RunsBothModelsInF32AndInt8AndProvesWhatWasLoaded) {
  const auto report = compare_models("debian:bookworm", "debian:trixie");
  EXPECT_TRUE(output.exit.ok());
  EXPECT_THAT(output.out, AllOf(StartsWith("PASS"), HasSubstr("speed was not measured")));
  EXPECT_THAT(output.err, Not(HasSubstr("\r")));
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_EQ(report["target"], "native");
  EXPECT_EQ(report["emulated"], false);
  EXPECT_EQ(report["baseline"]["version"], "2.6.3");
  EXPECT_EQ(report["candidate"]["version"], "3.7.2");
  EXPECT_EQ(report["candidate"]["sha256"], util::sha256_of_file(debian("trixie").tree.library));
  EXPECT_TRUE(report["candidate"].at("commit").is_null());
  EXPECT_EQ(report["baseline"]["runtime"], report["candidate"]["runtime"]);
  EXPECT_THAT(system::read_file(report["baseline"].value("trace_file", "")),
              HasSubstr("oneDNN v2.6.3"));

  std::vector<std::string> names;
  for (const auto& workload : report["workloads"]) {
    names.push_back(workload["name"]);
    for (const auto* field : {"speed", "speedup", "interval"})
      EXPECT_TRUE(workload.at(field).is_null());
  }
  EXPECT_THAT(names, ElementsAre("resnet50:f32", "resnet50:int8", "bert:f32", "bert:int8"));
  expect_all_cases_ok(report);
}

TEST_F(Compare, TheOldestAndNewestDebianWork) {
  const auto report = compare_models("debian:bullseye", "debian:sid");
  EXPECT_EQ(report["baseline"]["version"], "2.0.0");
  // A model that is written so as to miss the library's real kernels would say nothing about them.
  for (const auto& each : report["cases"]) {
    if (!each.value("id", "").starts_with("--matmul") &&
        !each.value("id", "").starts_with("--conv"))
      continue;
    EXPECT_THAT(each["baseline"].value("implementation", ""), Not(StartsWith("ref"))) << each["id"];
  }
  expect_all_cases_ok(report);
}

TEST_F(Compare, TheOldestAndNewestCondaWork) {
  if (const auto reason = error_of([] { return system::find_tool("micromamba", ""); });
      !reason.empty())
    GTEST_SKIP() << reason;
  const auto report = compare_models("conda:2.3", "conda:3.13.4=threadpool");
  EXPECT_EQ(report["baseline"]["version"], "2.3.0");
  EXPECT_EQ(report["candidate"]["version"], "3.13.4");
  EXPECT_EQ(report["baseline"]["threading"], "omp");
  EXPECT_EQ(report["candidate"]["threading"], "threadpool");
  EXPECT_EQ(report["candidate"]["threads"], report["threads"]);
  expect_all_cases_ok(report);
  use_an_empty_cache();
  EXPECT_THAT(upgate({"compare", "conda:0.1", "conda:2.3"}).err,
              AllOf(HasSubstr("no oneDNN 0.1"), HasSubstr("3.13.4=threadpool")));
}

// Whichever side is faster on this CPU, the report must be whole and agree with itself.
TEST_F(Compare, TimesAWorkloadAndACaseWithIntervals) {
  const auto report =
      json_of({"compare", "debian:bookworm", "debian:trixie", "--workload", "resnet50:int8",
               "--case", "--matmul 64x64:64x64", "--threads", "1", "--budget", "20"});
  EXPECT_EQ(
      output.exit.code,
      (std::map<json, int>{{"pass", 0}, {"fail", 1}, {"undecided", 3}}.at(report["verdict"])));
  EXPECT_EQ(report["candidate"]["threads"], 1);
  EXPECT_EQ(report["cases"][0]["id"], "--matmul 64x64:64x64");
  for (const auto& timed : {report["workloads"][0], report["cases"][0]}) {
    ASSERT_TRUE(timed["interval"].is_array()) << timed;
    EXPECT_LT(timed["interval"][0], timed["speedup"]);
    EXPECT_GT(timed["interval"][1], timed["speedup"]);
    EXPECT_EQ(timed["not_slower"], timed["interval"][0] >= 1 / (1 + timed.value("threshold", 0.0)));
  }
  const auto& model = report["workloads"][0];
  for (const auto* side : {"baseline", "candidate"}) {
    double sum = 0;
    for (const auto& use : model["cases"]) sum += use["time_ns"].value(side, 0.0);
    EXPECT_NEAR(sum / model[side].value("time_ns", 0.0), 1, 1e-9) << side;
  }
  EXPECT_EQ(report["cases"][1]["timed_in"], "resnet50:int8");
  // The trace holds the case's checked runs and its traced one, and no timed one.
  const auto lines =
      util::split(system::read_file(report["candidate"].value("trace_file", "")), '\n');
  EXPECT_EQ(std::ranges::count_if(
                lines, [](auto& line) { return util::contains(line, "exec,cpu,matmul"); }),
            report["cases"][0]["candidate"]["launches"]);
}

TEST_F(Compare, AnIsaCapsBothSidesOrIsNotTested) {
  const auto capped = [&](const std::string& isa) {
    return json_of({"compare", "debian:bookworm", "debian:trixie", "--no-timing", "--isa", isa,
                    "--case", "--eltwise 64"});
  };
  if (system::run_checked({{"/bin/uname", "-m"}}) != "x86_64")
    GTEST_SKIP() << "these ISAs are x86's";
  const auto report = capped("SSE41");
  EXPECT_EQ(report["isa"], "sse41");
  EXPECT_EQ(report["cases"][0]["baseline"]["implementation"], "jit:sse41");
  EXPECT_EQ(report["cases"][0]["candidate"]["implementation"], "jit:sse41");

  EXPECT_EQ(capped("avx2_vnni_2")["not_tested"][0]["what"], "the ISA avx2_vnni_2")
      << "2.6.3 has none";
  EXPECT_EQ(output.exit.code, 3);
  const auto unknown = upgate({"compare", "debian:bookworm", "debian:trixie", "--isa", "mmx"});
  EXPECT_EQ(unknown.exit.code, 2);
  EXPECT_THAT(unknown.err, HasSubstr("avx2, "));
}

TEST_F(Compare, HeadersThatDoNotCompileAreABuildFinding) {
  copy_tree(debian("trixie").tree, folder / "broken", "#error a broken header\n");
  const auto report = json_of({"compare", "debian:trixie", "broken"});
  EXPECT_THAT(findings(report), ElementsAre("new build!"));
  EXPECT_THAT(output.out, HasSubstr("#error a broken header"));
  EXPECT_TRUE(upgate({"installs", "prune", "prefix:broken"}).exit.ok());
}

TEST_F(Compare, ACandidateThatDoesNotBuildFailsAndSuchABaselineIsUndecided) {
  if (const auto reason = error_of(system::check_sandbox); !reason.empty()) GTEST_SKIP() << reason;
  TinyRepository repository(folder / "repository");
  repository.commit("int a = mistake;\n");
  const auto broken = repository.spec("main");

  const auto report =
      json_of({"compare", "debian:trixie", broken, "--cmake-option", "-DFLAVOUR=mint"});
  EXPECT_EQ(output.exit.code, 1);
  EXPECT_THAT(output.out, AllOf(HasSubstr("error: 'mistake'"), HasSubstr("build.log"),
                                HasSubstr("FLAVOUR=mint")));
  EXPECT_TRUE(report["candidate"].at("version").is_null());
  EXPECT_EQ(report["cases"][0]["candidate"]["status"], "not-run");

  EXPECT_EQ(json_of({"compare", broken, "debian:trixie"})["verdict"], "undecided");
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_THAT(upgate({"installs"}).out, HasSubstr("unfinished build"));
  EXPECT_THAT(upgate({"installs", "prune", broken}).out, HasSubstr("Removed 2 items"));
}

TEST_F(Compare, CtrlCLeavesNoStoppedWorker) { expect_no_worker_after(SIGINT); }
TEST_F(Compare, AKillLeavesNoStoppedWorker) { expect_no_worker_after(SIGKILL); }

}  // namespace
}  // namespace upgate::test
