// show, explain and accept.
#include "analysis/verdict/verdict.hpp"
#include "core/report/json.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/reports.hpp"
#include "util/gzip.hpp"

namespace upgate::test {
namespace {
using core::Status;

class LastReport : public Binary {
 protected:
  // A crash in the model, and a wrong result in a suite.
  static core::Report failing_report() {
    auto report = quiet_report();
    report.timing.reset();
    report.workloads[0].speed = report.cases[0].speed = report.cases[1].speed = {};
    report.cases[0].sides.candidate = side(Status::crashed);
    report.cases.push_back(
        {{"--lrn 7", {side(Status::ok), side(Status::wrong)}}, false, core::Depth::checked, true});
    report.workloads.push_back({{.id = "kernels"}, "kernels", {{"--lrn 7"}}, true});
    analysis::judge(report);
    return report;
  }

  int exit_of(const Arguments& arguments) { return (output = upgate(arguments)).exit.code; }
  int show_saved(const std::string& text = core::to_json(failing_report())) {
    put(folder / "saved.json", text);
    return exit_of({"show", "saved.json"});
  }
  [[nodiscard]] std::string config() const { return system::read_file(folder / "upgate.toml"); }
};

TEST_F(LastReport, ARealFailureIsExplainedAndAcceptedWithNoRerun) {
  if (system::architecture() != core::x86_64) GTEST_SKIP() << "the bug that it finds is x86-64's";
  const Arguments compare{"compare",     "debian:bookworm", "debian:trixie",
                          "--no-timing", "--case",          "--reorder --strides=4x1:4x1 2x2"};
  ASSERT_EQ(exit_of(compare), 1);
  EXPECT_THAT(output.out, HasSubstr("upgate explain 1"));
  EXPECT_EQ(exit_of({"explain", "1"}), 0);
  EXPECT_THAT(output.out, AllOf(StartsWith("1  new wrong-result, blocks"),
                                HasSubstr("\n  upgate compare debian:bookworm debian:trixie"),
                                HasSubstr("benchdnn --reorder")));
  EXPECT_EQ(exit_of({"accept", "1", "--reason", "we never copy with gaps"}), 0);
  EXPECT_THAT(output.out, HasSubstr("\nPASS  "));
  EXPECT_EQ(json_of({"show"})["findings"].dump().find("\"blocking\":true"), std::string::npos);
  EXPECT_EQ(exit_of(compare), 0) << "a new run agrees";
}

TEST_F(LastReport, AcceptKeepsTheFileAndAnyReasonAsText) {
  const std::string mine = "# ours\r\n[thresholds]\r\ncase = '7%'";
  put(folder / "upgate.toml", mine);
  EXPECT_EQ(show_saved(), 1);
  const std::string reason = "it's \"fine\"\n[block]\ncrash = false \\ é";
  EXPECT_EQ(exit_of({"accept", "Elsewhere", "--reason", reason}), 0);
  EXPECT_THAT(output.out, HasSubstr("Accepted no. 2 in upgate.toml.\nFAIL  1 new crash in model"));
  EXPECT_THAT(output.out, HasSubstr("\nNext: upgate accept 1 --reason TEXT\n"));
  EXPECT_THAT(config(),
              AllOf(StartsWith(mine), HasSubstr("\r\n# wrong result, lrn 7 (jit:avx2)\r\n")));
  EXPECT_EQ(json_of({"show"})["findings"][1]["accepted"], reason);

  const auto before = config();
  EXPECT_EQ(exit_of({"accept", "2", "--reason", "again"}), 0);
  for (const Arguments& bad : {Arguments{"accept", "1,9", "--reason=x"},
                               {"accept", "1", "--reason", " "},
                               {"accept", "1"},
                               {"show", "--json", "upgate.toml"}})
    EXPECT_EQ(exit_of(bad), 2) << output.out;
  EXPECT_EQ(config(), before);

  put(folder / "upgate.toml", "accept = []\n");
  EXPECT_EQ(exit_of({"accept", "1–2", "--reason=x"}), 2);
  EXPECT_THAT(output.err, HasSubstr("Add these by hand"));
  EXPECT_EQ(config(), "accept = []\n");
}

TEST_F(LastReport, ShowTakesEverySavedShapeAndWritesEveryFormat) {
  const auto report = failing_report();
  const auto one = core::to_json(report);
  for (const auto& text :
       {one, util::gzip(one), "\xEF\xBB\xBF" + util::replace_all(one, "\n", "\r\n"),
        "Checking {all} cases\n" + one + "Done\n",
        core::to_json(core::Sweep{report.verdict, {report, report}}),
        core::json_of_review(core::review_of({report}), core::PinChanges{})}) {
    EXPECT_EQ(show_saved(text), 1) << output.err;
    EXPECT_THAT(output.out,
                StartsWith("FAIL  1 new crash in model; elsewhere: 1 new wrong result"));
  }
  put(folder / "lenient.toml", "block = {crash = false, elsewhere = false}");
  EXPECT_EQ(exit_of({"show", "--config=lenient.toml", "--markdown=a.md", "--html=a.html"}), 0);
  EXPECT_THAT(system::read_file(folder / "a.md"), HasSubstr("PASS"));
  EXPECT_THAT(system::read_file(folder / "a.html"), HasSubstr("<title>Pass"));
  EXPECT_EQ(exit_of({"show", "--back=1"}), 1);
  for (const auto& text : {std::string(), std::string("{\"a\": 1}"), one.substr(0, one.size() / 2)})
    EXPECT_EQ(show_saved(text), 2) << text;
}

TEST_F(LastReport, ItsJsonHasAListOfReportsOnlyIfTheSavedFileHadOne) {
  const auto report = failing_report();
  show_saved(core::to_json(core::Sweep{report.verdict, {report}}));
  EXPECT_EQ(json_of({"show"})["reports"].size(), 1U);
  // Some editors put a space before each colon.
  show_saved(
      util::replace_all(core::to_json(core::Sweep{report.verdict, {report}}), "\":", "\" :"));
  EXPECT_EQ(json_of({"show"})["reports"].size(), 1U);
  show_saved(core::to_json(report));
  EXPECT_EQ(json_of({"show"})["findings"].size(), 2U);
}

TEST_F(LastReport, AJobThatDidNotRunStillPreventsAPass) {
  auto review = core::review_of({failing_report()});
  review.outcomes.push_back({"arm", "aarch64", {}, "no compiler"});
  show_saved(core::json_of_review(review, std::nullopt));
  EXPECT_EQ(exit_of({"accept", "1-2", "--reason=x"}), 0);
  EXPECT_THAT(output.out, AllOf(HasSubstr("UNDECIDED"), HasSubstr("not run on arm")));
}

TEST_F(LastReport, BelongsToItsFolderAndItsOwner) {
  use_an_empty_cache();
  EXPECT_EQ(exit_of({"explain", "1"}), 2);
  EXPECT_THAT(output.err, HasSubstr("no report is kept for this folder"));
  for (int count = 0; count < 7; ++count) show_saved();
  const auto kept = system::list_folder(folder / "cache/reports").at(0);
  EXPECT_EQ(fs::status(kept).permissions(), fs::perms::owner_all);
  EXPECT_EQ(system::list_folder(kept).size(), 5U);
  auto elsewhere = command({"explain", "1"});
  elsewhere.directory = folder / "cache";
  EXPECT_EQ(system::run(elsewhere).exit.code, 2);
}

}  // namespace
}  // namespace upgate::test
