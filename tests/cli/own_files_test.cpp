// From a team's log to a verdict, through the binary.
#include <sys/stat.h>

#include <csignal>

#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/logs.hpp"
#include "util/text.hpp"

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
  auto saved = nlohmann::json::parse(system::read_file(folder / "workload.json"));
  for (const auto* measured : {"share", "share_once_started"}) {
    EXPECT_GT(saved["recorded"][measured], 0);
    saved["recorded"][measured] = nullptr;
  }
  EXPECT_EQ(nlohmann::json::parse(upgate({"workload", "import", "my model.log", "--private"}).out),
            saved);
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

TEST_F(OwnFiles, TheReportSaysHowTheReplayDiffersFromTheRecordedRun) {
  put(folder / "pool.log",
      "onednn_verbose,v1,info,cpu,runtime:threadpool,nthr:2\n" + std::string(small_log));
  const auto report =
      json_of({"compare", "debian:trixie", "debian:trixie", "--workload=pool.log", "--no-timing"});
  EXPECT_THAT(report["not_tested"].dump(),
              AllOf(HasSubstr("its threading was threadpool, and here is omp"),
                    Not(HasSubstr("its version"))));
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

TEST_F(OwnFiles, APrivateFileStaysSoUnderEveryNameAndByItsFlag) {
  const auto tells = [&](const Arguments& more) {
    Arguments arguments{"compare",  "debian:trixie",   "debian:trixie", "--no-timing",
                        "--public", "--markdown=a.md", "--html=a.html"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const auto text = json_of(arguments).dump();
    return util::contains(text + output.out + output.err + system::read_file(folder / "a.md") +
                              system::read_file(folder / "a.html"),
                          "12x345");
  };
  EXPECT_TRUE(tells({"--workload=my model.log"}));
  EXPECT_FALSE(tells({"--workload=my model.log", "--private"}));
  put(folder / "upgate.toml",
      "workload = [{name = 'ours', file = 'my model.log', private = true},"
      " {name = 'alias', file = 'link.log'}, {name = 'odd', file = 'odd.txt', private = true}]");
  fs::create_symlink("my model.log", folder / "link.log");
  for (const auto* name : {"./my model.log", "link.log", "alias"})
    EXPECT_FALSE(tells({"--workload", name})) << name;
  EXPECT_THAT(upgate({"workload", "import", "link.log"}).out, HasSubstr(R"("private": true)"));

  put(folder / "odd.txt", "12x345\n");
  put(folder / "all.txt", "--eltwise --batch=odd.txt\n");
  EXPECT_FALSE(tells({"--workload=all.txt"}));
  EXPECT_THAT(upgate({"compare", "debian:a", "debian:b", "--workload=odd.txt", "--public"}).err,
              AllOf(HasSubstr("cannot read the private workload"), Not(HasSubstr("12x345"))));
  put(folder / "all.txt", "--batch=odd.txt\n");
  EXPECT_THAT(upgate({"compare", "debian:a", "debian:b", "--workload=all.txt", "--public"}).err,
              AllOf(HasSubstr("may include a private file"), Not(HasSubstr("12x345"))));
  EXPECT_THAT(upgate({"compare", "debian:a", "debian:b", "--private", "--case=--sum 8"}).err,
              HasSubstr("every report shows a --case"));
}

TEST_F(OwnFiles, NoOutputReplacesAnInput) {
  use_an_empty_cache();
  const std::map<std::string, std::string> inputs{
      {"mine.log", small_log},
      {"declared.log", small_log},
      {"all.txt", "--sum --batch=shapes"},
      {"shapes", "8x8"},
      {"fix.patch", "diff"},
      {"infer.sh", "true"},
      {"bug-1.md", small_log},
      {"upgate.toml", "workload = [{name = 'ours', file = 'declared.log'}]"}};
  for (const auto& [name, text] : inputs) put(folder / name, text);
  fs::create_hard_link(folder / "mine.log", folder / "hard.log");
  fs::create_symlink("mine.log", folder / "soft.log");
  const std::string pair = " debian:bookworm debian:trixie --workload=mine.log ";
  const std::string submit = "submit" + pair + "--server=http://127.0.0.1:1 --wait ";
  for (const auto& line : std::vector<std::string>{
           "compare" + pair + "--json=mine.log", "compare" + pair + "--html=./hard.log",
           "compare" + pair + "--markdown=soft.log", "compare" + pair + "--json=upgate.toml",
           "compare" + pair + "--json=declared.log", "recommend" + pair + "--json=mine.log",
           "compare v3.6 v3.7 --candidate-patch=fix.patch --json=fix.patch",
           "bisect" + pair + "--workload=bug-1.md --bug-reports=.",
           "calibrate debian:trixie --workload=mine.log --json=mine.log",
           submit + "--junit=mine.log", submit + "--json=upgate.toml",
           "workload show mine.log --json=mine.log", "workload import all.txt -o shapes",
           "compare" + pair + "--workload=all.txt --json=shapes",
           "workload import ours -o declared.log", "workload record -o infer.sh -- sh infer.sh"}) {
    const auto refused = upgate(util::words(line));
    EXPECT_EQ(refused.exit.code, 2) << line;
    EXPECT_THAT(refused.err, HasSubstr("which is an input")) << line;
  }
  for (const auto& [name, text] : inputs) EXPECT_EQ(system::read_file(folder / name), text);
  EXPECT_THAT(upgate(util::words("compare" + pair + "--json=new --html=./new")).err,
              HasSubstr("--json and --html would both write"));
}

TEST_F(OwnFiles, APastedCaseRunsAndWhatItCannotSetIsNamed) {
  const auto report = json_of({"compare", "debian:trixie", "debian:trixie", "--no-timing", "--case",
                               "$ OMP_NUM_THREADS=4 ./benchdnn --mode=P --eltwise 8"});
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_EQ(report["cases"][0]["id"], "--eltwise 8");
  EXPECT_THAT(output.err, HasSubstr("OMP_NUM_THREADS in a case line is ignored. Use --threads."));
}

TEST_F(OwnFiles, ASignalEndsTheReadingOfAFile) {
  const auto pipe = folder / "endless.log";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  for (const auto* line : {"workload show endless.log", "workload show bert --config=endless.log",
                           "compare debian:a debian:b --workload=endless.log"}) {
    const auto log = system::Descriptor::append_to(folder / "errors");
    const system::Child reader(command(util::words(line)), log, log);
    // The pipe opens only once upgate has opened its end, and upgate catches signals by then.
    const std::ofstream writer(pipe);
    reader.terminate();
    const auto exit = reader.wait(system::Clock::now() + std::chrono::minutes(1));
    EXPECT_EQ(exit.value_or(system::Exit{}).signal, SIGTERM) << line;
  }
}

TEST_F(OwnFiles, ALogThatIsMostlySkippedHasNoSpeedAndNoPass) {
  put(folder / "odd.log",
      std::string(small_log) + "dnnl_verbose,exec,cpu,novelty,jit,undef,,,,6x8,396\n");
  const auto report = json_of(
      {"compare", "debian:bookworm", "debian:trixie", "--workload=odd.log", "--budget=0.5"});
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_TRUE(report["workloads"][0]["speedup"].is_null());
  EXPECT_THAT(output.out, StartsWith("UNDECIDED  only 1.0 % of the time of odd.log ran"));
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
