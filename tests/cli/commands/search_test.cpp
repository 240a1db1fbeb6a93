// bisect, recommend and shrink, on real releases and on a planted history.
#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/processes.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using benchmarks::PlantedHistory;
using nlohmann::json;
using testing::IsSupersetOf;

class Searching : public Binary {
 protected:
  // Wrong in oneDNN 3.7.2 alone, on every CPU.
  static constexpr auto strided = "--case=--reorder --strides=4x1:4x1 2x2";

  // Such as "new crash: A → B".
  static std::vector<std::string> changes(const json& found) {
    std::vector<std::string> lines;
    for (const auto& change : found["changes"]) {
      const auto name = [&](const char* end) {
        return util::split(change[end].value("spec", ""), '#').back();
      };
      lines.push_back(change.value("origin", "") + " " + change.value("kind", "") + ": " +
                      name("before") + " → " + name("after"));
    }
    return lines;
  }
};

TEST_F(Searching, AListTellsWhereABugCameAndWentAndWhichVersionToTake) {
  const auto found = json_of({"bisect", "debian:bullseye", "debian:bookworm", "debian:trixie",
                              "debian:bookworm", strided, "--no-timing"});
  EXPECT_THAT(changes(found), ElementsAre("new wrong-result: debian:bookworm → debian:trixie",
                                          "fixed wrong-result: debian:trixie → debian:bookworm"));
  EXPECT_EQ(found["changes"][0]["after"]["version"], "3.7.2");
  EXPECT_THAT(output.out, HasSubstr("upgate bisect git:v2.6.3 git:v3.7.2 --case '--reorder"));
  EXPECT_EQ(output.exit.code, 0);

  const auto advice = json_of(
      {"recommend", "debian:bullseye", "debian:bookworm", "debian:trixie", strided, "--no-timing"});
  EXPECT_EQ(advice["recommended"]["spec"], "debian:bookworm");
  EXPECT_EQ(advice["versions"][1]["cells"][0]["status"], "wrong");
  EXPECT_THAT(output.out,
              AllOf(HasSubstr("speed was not measured"), HasSubstr("1 new wrong result")));
  EXPECT_EQ(output.exit.code, 0);
  output = upgate({"recommend", "debian:bookworm", "debian:trixie", strided, "--no-timing"});
  EXPECT_THAT(output.out, StartsWith("NONE  there is none to take"));
  EXPECT_EQ(output.exit.code, 1);
}

TEST_F(Searching, ARealBugShrinksAndItsProgramFails) {
  const auto bug = json_of({"shrink", "debian:bookworm", "debian:trixie", strided, "-o", "out"});
  EXPECT_EQ(bug["shrunk"], "--reorder --strides=2:2 2");
  EXPECT_THAT(bug["program"]["bad"].value("output", ""), HasSubstr("1 wrong\n[exit code 1]"));
  EXPECT_THAT(
      system::read_file(folder / "out/bug.md"),
      AllOf(HasSubstr("Bad: oneDNN 3.7.2"), HasSubstr("Good: oneDNN 2.6.3"), HasSubstr("- CPU: "),
            HasSubstr("benchdnn --reorder --strides=2:2 2"), HasSubstr(",exec,cpu,reorder,"),
            HasSubstr(system::read_file(folder / "out/bug.cpp"))));
  EXPECT_EQ(upgate({"shrink", "debian:bookworm", strided}).exit.code, 3);
  EXPECT_FALSE(fs::exists(folder / "bug.md"));
}

// The lengths are those of tests/support/faulty.hpp.
TEST_F(Searching, TheProgramShowsEachKindOfFailureAndPassesWithTheGoodVersion) {
  const auto prefix = shared_cache() / "prefixes/faulty: in C++";
  copy_tree(debian("trixie").tree, prefix, system::read_file(UPGATE_TESTS "/support/faulty.hpp"));
  put(prefix / "include/dnnl.hpp", "#include <dnnl.h>\n#include <oneapi/dnnl/dnnl.hpp>\n");
  for (const auto& [length, words] : std::map<int, std::string>{{101, "SIGSEGV"},
                                                                {104, "element 7 of dst"},
                                                                {106, "of dst is changed"},
                                                                {111, "could not create"}}) {
    const auto bug = json_of({"shrink", "debian:trixie", "prefix:" + prefix.string(), "--threads=1",
                              "--case=--eltwise " + std::to_string(length)});
    EXPECT_EQ(bug["shrunk"], "--eltwise " + std::to_string(length));
    EXPECT_THAT(bug["program"]["bad"].value("output", ""), HasSubstr(words));
    EXPECT_EQ(bug["program"]["good"]["failed"], false);
    EXPECT_TRUE(bug["program"]["caveat"].is_null()) << bug;
  }
}

TEST_F(Searching, AnInterruptedRangeResumesAndNamesACommitOrARangeForEachKind) {
  if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
  auto [history, commits] = PlantedReleases();
  Arguments arguments{"bisect", history.spec("v1.0..v2.0"), "--threads=1"};
  for (const auto* line : {PlantedHistory::crash, PlantedHistory::unwritten,
                           PlantedHistory::refusal, PlantedHistory::fallback})
    arguments.push_back(std::string("--case=") + line);
  {
    auto restarting = arguments;
    restarting.emplace_back("--restart");
    const auto log = system::Descriptor::append_to(folder / "killed.log");
    const system::Child killed(command(restarting), log, log);
    const auto has_begun = [&] {
      return util::contains(system::read_file(folder / "killed.log"), "Step 3");
    };
    for (int minutes = 0; minutes < 5 && !eventually(has_begun);) ++minutes;
  }
  const auto found = json_of(arguments);
  EXPECT_THAT(output.err, HasSubstr("Step 2: Taken from the run that was interrupted"));
  EXPECT_THAT(changes(found),
              IsSupersetOf({"new crash: " + commits["start"] + " → " + commits["crash"],
                            "new wrong-result: " + commits["backport"] + " → " + commits["start"],
                            "new unsupported: " + commits["crash"] + " → " + commits["refusal"],
                            "new slower: " + commits["refusal"] + " → " + commits["fallback"],
                            "new slower: " + commits["fallback"] + " → v2.0",
                            "new fallback: " + commits["refusal"] + " → " + commits["fallback"]}));
  const auto& crash = found["changes"][0];
  EXPECT_EQ(crash["culprit"].value("commit", ""), commits["crash"]);
  EXPECT_THAT(crash["releases"].dump(), testing::ContainsRegex("v1.1.*v2.0"));
  EXPECT_EQ(found["changes"][1]["culprit"]["dropped"], true);
  EXPECT_TRUE(found["changes"][2]["culprit"].is_null()) << "its parent does not build";
  EXPECT_EQ(found["changes"][2]["commit_count"], 2);
  EXPECT_THAT(found["skipped"].dump(),
              AllOf(HasSubstr(commits["unbuildable"]), HasSubstr("kernel.c")));
  EXPECT_EQ(found["builds"], 8);
  EXPECT_EQ(found["build_options"], json::parse(PlantedReleases::build_options));
  EXPECT_EQ(output.exit.code, 3);

  arguments.insert(arguments.end(), {"--no-timing", "--max-builds=3"});
  EXPECT_THAT(json_of(arguments)["changes"][0].value("limit", ""), HasSubstr("limit of 3 builds"));
  EXPECT_THAT(output.out, HasSubstr("new crash somewhere in 7 commits from v1.1 to v2.0"));
}

TEST_F(Searching, MistakesAreNamedBeforeAnyWork) {
  for (const auto& [arguments, words] : std::vector<std::pair<Arguments, std::string>>{
           {{"bisect", "debian:bookworm", "debian:trixie"}, "--case LINE, --workload"},
           {{"bisect", "debian:bookworm", strided}, "from 2 to 64 versions"},
           {{"bisect", "v1..", strided}, "is not a tag, branch or commit"},
           {{"bisect", "v1..v2", strided, "--isa=avx,avx2"}, "one ISA"},
           {{"bisect", "v1..v2", strided, "--bug-reports=/dev/null/x"}, "--bug-reports"},
           {{"recommend", "debian:a", "debian:b", "--patch=p"}, "for git: specs"},
           {{"recommend", "v1", "v2", "--require=--conv"}, "--conv"},
           {{"shrink", "v1", "v2", "v3", strided}, "[GOOD] BAD"}}) {
    output = upgate(arguments);
    EXPECT_EQ(output.exit.code, 2) << arguments[1];
    EXPECT_THAT(output.err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace upgate::test
