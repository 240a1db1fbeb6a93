#include <nlohmann/json.hpp>
#include <regex>

#include "core/report/json.hpp"
#include "dashboards/html/exports.hpp"
#include "dashboards/html/plots.hpp"
#include "dashboards/html/trace_difference.hpp"
#include "dashboards/html/version_chain.hpp"
#include "dashboards/html/views.hpp"
#include "dashboards/html/waterfall.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/embedded.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
util::EmbeddedFiles template_files();
}

namespace upgate::test {
namespace {
using dashboards::View;
using testing::DoubleNear;

core::Review review_with(core::Report report) {
  return {.verdict = report.verdict,
          .subjects = {{"", {"old", "new"}}},
          .outcomes = {{"native", "native", std::move(report)}}};
}

std::vector<std::string> chosen_ids(const dashboards::Parameters& query) {
  const auto review = review_with(eventful_report());
  std::vector<std::string> ids;
  for (const auto& listed : dashboards::choose_cases(dashboards::list_cases(review), query))
    ids.push_back(util::words(listed.result->id)[0]);
  return ids;
}

TEST(Html, ItsPartsComeInTheOrderInWhichAReviewerNeedsThem) {
  const auto html = dashboards::html_file(review_with(eventful_report()));
  std::size_t place = 0;
  for (const auto* part : {">Fail</span> <span class=\"why\">", "1 new crash", "<h2>Speed",
                           "<h2>Where the time went", "<h2>Findings", "<h3>New crash", "<h3>Slower",
                           "Pre-existing or flaky, and", "<h2>Not tested", "<h2>What was tested"})
    ASSERT_NE(place = html.find(part, place), std::string::npos) << part;
}

TEST(Html, TheVerdictNamesThreeFindingsThatBlockAndLeadsToTheRest) {
  auto report = eventful_report();
  const auto crash = report.findings[0];
  report.findings.clear();
  for (const auto* id : {"a", "b", "c", "d"}) {
    report.findings.push_back(crash);
    report.findings.back().id = report.findings.back().cause = id;
    const auto html = dashboards::html_file(review_with(report));
    EXPECT_EQ(util::contains(html, "<a href=\"#brought-3\">New crash"), *id >= 'c') << id;
    EXPECT_EQ(util::contains(html, "<a href=\"#brought-4\">More blocking findings"), *id == 'd')
        << id;
  }
}

TEST(Html, AStoredReportAndItsOverviewShowWhatTheReportDid) {
  const auto review = review_with(eventful_report());
  const auto stored = core::to_compact_json(eventful_report());
  EXPECT_EQ(core::to_compact_json(core::parse_report(stored)), stored);
  EXPECT_EQ(dashboards::html_file(review_with(core::parse_report(stored))),
            dashboards::html_file(review));

  const auto brief = review_with(core::parse_report(core::overview_json(eventful_report())));
  EXPECT_EQ(dashboards::summary_view(brief, {}), dashboards::summary_view(review, {}));
  EXPECT_EQ(dashboards::cases_json(dashboards::list_cases(brief)),
            dashboards::cases_json(dashboards::list_cases(review)));
  EXPECT_EQ(
      core::parse_case_result(stored, "--conv 1").value_or(core::CaseResult{}).observations.size(),
      2U);
  EXPECT_FALSE(core::parse_case_result(stored, "--conv 2"));
  EXPECT_THAT(error_of<util::InputError>(
                  [] { return core::parse_report(R"({"verdict": "pass", "cases": [7]})"); }),
              HasSubstr("cannot be read"));
}

TEST(Html, NobodysTextBecomesMarkupOrATemplate) {
  const auto html = dashboards::html_file(review_with(eventful_report()));
  EXPECT_THAT(html, AllOf(HasSubstr("&lt;img"), HasSubstr("{{&gt;csrf.html}}"),
                          Not(HasSubstr("<img")), Not(HasSubstr("name=\"csrf\""))));
  // Only what was rendered before goes in unescaped.
  const std::regex unescaped(R"(\{\{[{&]\s*(\w+))");
  for (const auto& [path, text] : dashboards::template_files()) {
    if (!path.ends_with(".html")) continue;
    for (std::cregex_iterator found(text.begin(), text.end(), unescaped), end; found != end;
         ++found)
      EXPECT_THAT(found->str(1), testing::AnyOf("body_html", "style_html", "script_html",
                                                "rows_html", "pages_html"))
          << path;
  }
}

TEST(Html, WhatWasNotMeasuredIsSaidAndNotDrawn) {
  core::Report report{.verdict = core::Verdict::pass, .workloads = {{{}, "bert"}}};
  const auto html = dashboards::html_file(review_with(report));
  EXPECT_THAT(html, AllOf(HasSubstr("Speed was not measured."), Not(HasSubstr("<circle")),
                          Not(HasSubstr("<h2>Where the time"))));
  EXPECT_THAT(dashboards::html_file({.verdict = core::Verdict::undecided,
                                     .outcomes = {{"arm", "arm", {}, "no runner came"}}}),
              AllOf(HasSubstr("Not run: no runner came"), Not(HasSubstr("<h2>Findings"))));
}

TEST(Plots, TheScaleIsLogarithmicAroundOneAndShowsWhereItCutsAnInterval) {
  const auto halved = speed(core::Change::slower, 0.45, 0.5, 0.55);
  const auto vague = speed(core::Change::inconclusive, 0.01, 1, 2);
  const dashboards::SpeedScale scale(std::array{&halved, &vague});
  EXPECT_EQ(scale.ticks().back()["label"], "4×");
  EXPECT_EQ(scale.plot(halved)["x"], "25.0%");
  EXPECT_EQ(scale.plot(vague)["x"], "50.0%");
  EXPECT_EQ(
      scale.plot(vague)["bar"],
      View({{"low", "0.0%"}, {"high", "75.0%"}, {"is_low_cut", true}, {"is_high_cut", false}}));
  EXPECT_TRUE(scale.plot({}).is_null());
}

TEST(Plots, AChartHoldsEveryMarkHoweverNearOrFarTheyAre) {
  for (const auto& [low, high] :
       {std::pair{5.0, 5.0}, {0.0, 0.0}, {0.0, 9.0}, {99.0, 101.0}, {3.0, 13.0}, {0.2, 7e11}}) {
    const auto chart =
        dashboards::Chart{{{"1", {{core::Which::baseline, low}, {core::Which::candidate, high}}}}}
            .view();
    EXPECT_THAT(chart["levels"].size(), AllOf(testing::Ge(2U), testing::Le(8U)))
        << low << " " << high;
    for (const auto* marks : {"baseline_marks", "candidate_marks"})
      EXPECT_THAT(std::stod(chart[marks][0].value("y", "")), DoubleNear(50, 50))
          << low << " " << high;
  }
}

TEST(Waterfall, ItGoesFromBaselineToCandidateByChangeOfImplementation) {
  const auto report = eventful_report();
  const auto waterfall =
      dashboards::waterfall_of(report, report.workloads[0]).value_or(dashboards::Waterfall{});
  const auto milliseconds = [](util::Nanoseconds time) { return util::Milliseconds(time).count(); };
  // Three calls of 1 ms take twice as long, and one takes half.
  ASSERT_EQ(waterfall.steps.size(), 2U);
  EXPECT_EQ(waterfall.steps[0].implementation.candidate, "ref:any");
  EXPECT_THAT(milliseconds(waterfall.steps[0].added), DoubleNear(3, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.steps[1].added), DoubleNear(-0.5, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.time.candidate), DoubleNear(8, 1e-9));
  EXPECT_THAT(milliseconds(waterfall.unexplained), DoubleNear(0.5, 1e-9));
}

TEST(Traces, TheWordsThatDifferAreMarkedAndAnotherReleasesSignsAreNot) {
  const auto marked = [](const std::vector<dashboards::Piece>& pieces) {
    std::string text;
    for (const auto& piece : pieces) text += piece.differs ? "[" + piece.text + "]" : piece.text;
    return text;
  };
  const auto pieces = dashboards::difference_of(
      {"exec,brg:avx2,src_f32:ab,,8x8", "v1,exec,ref:any,src:f32:ba,8x8,"});
  EXPECT_EQ(marked(pieces.baseline), "exec,[brg:avx2],src_f32:[ab],,8x8");
  EXPECT_EQ(marked(pieces.candidate), "[v1],exec,[ref:any],src:f32:[ba],8x8,");
}

TEST(Cases, TheyAreFilteredSearchedAndSortedWithTheUnmeasuredLast) {
  EXPECT_THAT(chosen_ids({}), ElementsAre("--matmul", "--conv", "--softmax", "--pool", "--sum"));
  EXPECT_THAT(chosen_ids({{"sort", "-speedup"}}),
              ElementsAre("--softmax", "--conv", "--matmul", "--pool", "--sum"));
  EXPECT_THAT(chosen_ids({{"sort", "speedup"}, {"show", "timed"}}),
              ElementsAre("--conv", "--softmax"));
  EXPECT_THAT(chosen_ids({{"show", "broken"}}), ElementsAre("--matmul"));
  EXPECT_THAT(chosen_ids({{"show", "shared"}}), ElementsAre("--pool"));
  EXPECT_THAT(chosen_ids({{"q", " REF:any  Stem"}}), ElementsAre("--conv"));
  EXPECT_THAT(chosen_ids({{"implementation", "jit:avx2"}, {"workload", formula}}),
              ElementsAre("--softmax"));
  EXPECT_THAT(chosen_ids({{"finding", "crash-1"}}), ElementsAre("--matmul"));
  EXPECT_THAT(error_of<util::InputError>([] { return chosen_ids({{"show", "slow"}}); }),
              HasSubstr("broken, slower"));
}

TEST(Cases, NoCellOfTheCsvStartsAFormulaAndTheJsonHasTheTextAsItIs) {
  auto report = eventful_report();
  report.cases[0].sides.baseline.implementation = " \t@SUM(1);+2;\"-3\n";
  const auto review = review_with(report);
  const auto cases = dashboards::choose_cases(dashboards::list_cases(review), {{"show", "slower"}});
  EXPECT_EQ(
      util::split(dashboards::cases_csv(cases), '\n').at(1),
      R"csv("native","avx2",2,"'--conv 1","slower",true,"slower",0.5,0.45,0.55,1000000.0,2000000.0,"ok","ok",)csv"
      R"csv("  '@SUM(1);'+2;""'-3 ","ref:any","'=HYPERLINK(""x"")<img src=x>","slower-1")csv"
      "\r");
  const auto records = View::parse(dashboards::cases_json(dashboards::list_cases(review)));
  EXPECT_EQ(records[1]["workloads"][0], formula);
  EXPECT_TRUE(records[0]["speedup"].is_null());
}

core::HistoryEntry compared(const std::string& from, const std::string& to, double speedup,
                            double doubt = 1.01) {
  return {{.machine = {"one"}, .builds = {{from, from}, {to, to}}},
          {.speed = speed(core::Change::faster, speedup / doubt, speedup, speedup * doubt)}};
}

TEST(History, VersionsAreChainedByTheSurestPairedSpeedupsAndNeverByTimes) {
  const std::vector entries{compared("3.9", "3.10", 3), compared("3.2", "3.10", 9, 1.5),
                            compared("3.9", "3.2", 0.5), compared("2.0", "2.1", 7)};
  const auto builds =
      dashboards::place_builds(std::array{entries.data(), &entries[1], &entries[2], &entries[3]});
  ASSERT_EQ(builds.size(), 3U) << "nothing links 2.0 to the others";
  EXPECT_EQ(builds[0].build->version + builds[1].build->version + builds[2].build->version,
            "3.23.93.10");
  EXPECT_THAT(builds[2].speedup, DoubleNear(6, 1e-9));
  EXPECT_THAT(builds[2].interval.high, DoubleNear(6 * 1.01 * 1.01, 1e-9));
}

TEST(History, NoLineJoinsTwoMachines) {
  std::vector entries(7, compared("1", "2", 2));
  entries[1].run.machine.runner = entries[2].run.machine.identity = entries[3].run.machine.cpu =
      entries[4].run.machine.isa = "other";
  entries[5].run.machine.threads = 8;
  const auto machines = dashboards::history_view(entries, 1, {"bert"}, {.root = "./"})["machines"];
  ASSERT_EQ(machines.size(), 6U);
  EXPECT_EQ(machines[0]["rows"].size(), 2U);
  EXPECT_EQ(machines[5]["versions"]["rows"].size(), 2U);
}

}  // namespace
}  // namespace upgate::test
