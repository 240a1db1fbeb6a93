// Frameworks with oneDNN inside, compared by a command.
#include "tests/support/frameworks.hpp"

#include "installs/pip.hpp"
#include "tests/support/binary.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;

class Frameworks : public Binary {
 protected:
  json compared(const std::string& script, Arguments flags = {"--no-timing"}) {
    put(folder / "run.sh", script + "\n");
    flags.insert(flags.begin(), {"compare", "env:old", candidate, "--json=out.json"});
    util::append(flags, {"--", "sh", "run.sh"});
    output = upgate(flags);
    return json::parse(std::ifstream(folder / "out.json"));
  }

  void build(const Strings& old_flags = {}, const Strings& new_flags = {}) {
    build_framework(folder / "old/app", "bullseye", old_flags);
    build_framework(folder / "new/app", "bookworm", new_flags);
  }

  std::string candidate = "env:new";
};

TEST_F(Frameworks, EachSideIsKnownByItsHeaderAndItsProblemsAreSetSideBySide) {
  build({"-DALSO=5"}, {"-DALSO=7"});
  const auto report =
      compared(R"(app; [ $UPGATE_SIDE = baseline ] && echo "took 2" || echo "took 3")",
               {"--metric=took {}", "--markdown=c.md"});
  EXPECT_THAT(findings(report), ElementsAre("new slower!")) << output.out;
  EXPECT_NEAR(report["workloads"][0].value("speedup", 0.0), 2.0 / 3, 1e-9);
  EXPECT_EQ(report["candidate"].value("library", ""), folder / "new/libdnnl.so.2");
  EXPECT_THAT(report["findings"][0].value("reproducer", ""),
              testing::EndsWith("--metric 'took {}' -- sh run.sh"));
  const auto& traced = report["workloads"][0]["command"]["traced"];
  EXPECT_EQ(traced["problems"].size(), 3U);
  EXPECT_GT(traced["executing_ms"].value("candidate", 0.0), 0);
  for (const auto& text : {output.out, system::read_file(folder / "c.md")}) {
    EXPECT_THAT(util::replace_all(text, "`", ""),
                AllOf(HasSubstr("oneDNN 2.0.0 → 2.6.3"), HasSubstr("These times are traced"),
                      HasSubstr("newly sent: --matmul 7x7:7x7"),
                      HasSubstr("no longer sent: --matmul 5x5:5x5")));
  }
}

TEST_F(Frameworks, ACrashNamesThePrimitiveThatWasCreatedAndHadNotRun) {
  build({}, {"-DCRASH"});
  const auto report = compared("app");
  EXPECT_THAT(findings(report), ElementsAre("new crash!"));
  EXPECT_THAT(output.out,
              testing::ContainsRegex("had not run: --matmul .*37x37:37x37 .(gemm|brg)"));
  candidate = "env:old";
  EXPECT_THAT(compared("app; kill -SEGV $$").dump(), Not(HasSubstr("had not run")));
}

TEST_F(Frameworks, OutputsMustAgreeUnlessTheBaselineDisagreesWithItself) {
  build();
  const auto writing = [&](const std::string& old_text, const std::string& new_text) {
    return compared("app; { [ $UPGATE_SIDE = baseline ] && echo " + old_text + " || echo " +
                        new_text + "; } > out.txt",
                    {"--no-timing", "--output=out.txt"});
  };
  EXPECT_EQ(writing("1.500000", "1.500100")["verdict"], "pass");
  EXPECT_THAT(findings(writing("1.500000", "1.600000")), ElementsAre("new wrong-result!"));
  EXPECT_THAT(output.out, AllOf(StartsWith("FAIL  run.sh gives other results"),
                                HasSubstr("is 1.6, and was 1.5")));
  EXPECT_EQ(writing("$$", "$$")["verdict"], "undecided");
  EXPECT_THAT(output.out, HasSubstr("Seed it"));
  EXPECT_EQ(compared("app", {"--no-timing", "--output=out.txt"})["verdict"], "undecided");
  EXPECT_THAT(output.out, HasSubstr("did not write"));
}

TEST_F(Frameworks, NothingPassesOrIsBlamedWithoutProofOfEachSidesOwnLibrary) {
  build();
  for (const auto& [script, cause] :
       {std::pair{"true", "it loaded no oneDNN"},
        {"app > /dev/null", "printed no verbose header"},
        {"[ $UPGATE_SIDE = baseline ] && app", "It ended with exit code 1"},
        {"old/app", "both sides ran the oneDNN in"}}) {
    EXPECT_EQ(compared(script)["verdict"], "undecided") << script;
    EXPECT_THAT(output.out, HasSubstr(cause));
  }
  candidate = "env:old";
  EXPECT_THAT(compared("app").value("reason", ""), HasSubstr("the same oneDNN, 2.0.0"));
  for (const auto& [arguments, message] : std::map<Arguments, std::string>{
           {{"compare", "env:old", "env:new"}, "only a command can run it"},
           {{"compare", "env:old", "env:new", "--workload=bert"}, "and not bert"},
           {{"compare", "env:old", "env:none", "--", "app"}, "no such folder"},
           {{"compare", "env:old", "debian:trixie", "--", "app"}, "two of a kind"},
           {{"compare", "env:old", "env:new", "--with=numpy", "--", "app"}, "--with is for"},
           {{"compare", "env:old", "env:new", "app"}, "'app' is not expected"},
           {{"compare", "--", "env:old", "env:new"}, "only a command can run it"}}) {
    output = upgate(arguments);
    EXPECT_EQ(output.exit.code, 2);
    EXPECT_THAT(output.err, HasSubstr(message));
  }
}

TEST_F(Frameworks, APyTorchProgramThatNeverCallsOneDnnIsStillMeasuredButCannotPass) {
  build();
  for (const auto* side : {"old", "new"}) {
    fs::create_directories(folder / side / "lib/python3/site-packages/torch-2.dist-info");
    fs::permissions(put(folder / side / "bin/python", "#!/bin/sh\nexec app\n"),
                    fs::perms::owner_all);
  }
  const auto report = compared("app > /dev/null; echo took 2", {"--metric=took {}"});
  EXPECT_THAT(output.out, StartsWith("UNDECIDED  run.sh showed no call of oneDNN"));
  EXPECT_EQ(report["candidate"]["version"], "2.6.3");
  EXPECT_EQ(report["workloads"][0]["speedup"], 1);
  EXPECT_EQ(compared("true")["workloads"][0]["speedup"], nullptr) << "it did not load that library";
}

TEST_F(Frameworks, WheelsAreBisectedAndOneThatCannotBeUsedIsBadInput) {
  if (const auto why = error_of(installs::check_python); !why.empty()) GTEST_SKIP() << why;
  use_an_empty_cache();
  environment.merge(only_wheels_in(folder / "wheels"));
  build_wheel(folder / "wheels", "1", "bullseye");
  build_wheel(folder / "wheels", "2", "bookworm",
              "import os\nrun = lambda run=run: (run(), os.abort())");
  build_wheel(folder / "wheels", "3", "");
  build_wheel(folder / "wheels", "4", "bullseye", "import absent_module");
  const auto bisect = [&](const std::string& last) {
    return upgate({"bisect", "pypi:frame==1", "pypi:Frame==1", "pypi:frame==" + last, "--no-timing",
                   "--json=-", "--", "python", "-c", "import frame; frame.run()"});
  };
  output = bisect("2");
  const auto change = json::parse(output.out)["changes"].at(0);
  EXPECT_EQ(change["kind"], "crash");
  EXPECT_EQ(change["after"]["spec"], "pypi:frame==2");
  EXPECT_EQ(change["after"]["version"], "2.6.3");
  for (const auto& [version, message] : {std::pair{"3", "pypi:frame==3 has no oneDNN"},
                                         {"4", "does not import on this machine"},
                                         {"5", "There are: 1, 2, 3, 4."}}) {
    output = bisect(version);
    EXPECT_EQ(output.exit.code, 2);
    EXPECT_THAT(output.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace upgate::test
