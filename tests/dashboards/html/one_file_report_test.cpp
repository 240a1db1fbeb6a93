#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "dashboards/html/exports.hpp"
#include "dashboards/html/views.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

TEST(Html, ItsPartsComeInTheOrderInWhichAReviewerNeedsThem) {
  const auto html = dashboards::html_file(review_with(eventful_report()));
  std::size_t place = 0;
  for (const auto* part :
       {">Fail</span> <span class=\"why\">", "1 new crash", "<h2>Speed", "<h2>In your workloads",
        "<h3>Slower", "<h2>Elsewhere in the library", "<h3>New crash", "Also: 1 old failure",
        "<h2>Not tested", "<h2>Where the time went", "<h2>What was tested"})
    ASSERT_NE(place = html.find(part, place), std::string::npos) << part;
}

TEST(Html, AFileStaysSmallEnoughToMailAndSaysWhatItLeavesOut) {
  auto report = eventful_report();
  const auto add_cases = [&](int count) {
    while (std::ssize(report.cases) < count) {
      auto& result = report.cases.emplace_back(report.cases[0]);
      result.id = "--conv " + std::to_string(report.cases.size());
      // Digests do not compress.
      for (int part = 0; part < 20; ++part)
        result.sides.candidate.detail += util::sha256(result.id + std::to_string(part));
    }
    return dashboards::html_file(review_with(report));
  };
  EXPECT_THAT(add_cases(500), Not(HasSubstr("This file leaves out")));
  const auto html = add_cases(4000);
  EXPECT_LT(html.size(), 3'000'000U);
  EXPECT_THAT(html, AllOf(HasSubstr("This file leaves out"),
                          HasSubstr("<span class=w>--matmul </span><span class=w>2</span>")));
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

TEST(Html, WhatWasNotMeasuredIsSaidAndNotDrawn) {
  core::Report report{.verdict = core::Verdict::pass, .workloads = {{{}, "bert"}}};
  const auto html = dashboards::html_file(review_with(report));
  EXPECT_THAT(html, AllOf(HasSubstr("Speed was not measured."), Not(HasSubstr("<circle")),
                          Not(HasSubstr("<h2>Where the time"))));
  EXPECT_THAT(dashboards::html_file({.verdict = core::Verdict::undecided,
                                     .outcomes = {{"arm", "arm", {}, "no runner came"}}}),
              AllOf(HasSubstr("not run: no runner came"), Not(HasSubstr("<h2>Findings"))));
}

}  // namespace
}  // namespace upgate::test
