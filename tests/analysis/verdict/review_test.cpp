#include "analysis/verdict/review.hpp"

#include "analysis/verdict/verdict.hpp"
#include "core/report/json.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {

// As the server has it: judged, stored, and read back.
core::Review stored_review(core::Report report) {
  analysis::judge(report);
  core::Review review{
      .outcomes = {{.report = core::parse_report(core::overview_json(report)), .pin = "a"}}};
  analysis::judge(review);
  return review;
}

std::string verdict_once_accepted(core::Review review, std::size_t count = 99) {
  std::vector<analysis::Waiver> waivers;
  for (const auto& id : analysis::blocking_ids(review)) {
    if (waivers.size() < count)
      waivers.push_back({id, "why", analysis::scopes_of(review, id).at(0)});
  }
  analysis::judge(review, waivers);
  return review.verdict ? name_of(*review.verdict) : "open";
}

TEST(Reviews, AcceptingAllThatBlocksGivesTheVerdictThatThePolicyWouldHave) {
  auto report = quiet_report();
  report.workloads[0].speed = speed(core::Change::slower, 0.5, 0.6, 0.7);
  report.cases[0].speed = speed(core::Change::slower, 0.2, 0.3, 0.4);
  const auto review = stored_review(report);
  ASSERT_EQ(analysis::blocking_ids(review).size(), 2U);
  EXPECT_EQ(verdict_once_accepted(review, 1), "fail");
  EXPECT_EQ(verdict_once_accepted(review), "pass");

  report.workloads[0].speed = speed(core::Change::inconclusive, 0.7, 0.9, 1.1);
  EXPECT_EQ(verdict_once_accepted(stored_review(report)), "undecided");

  report = {.not_tested = {{"every case", "the candidate is unusable"}}};
  report.installs.candidate.fault = {core::Kind::build, "error"};
  EXPECT_EQ(stored_review(report).verdict, core::Verdict::fail);
  EXPECT_EQ(verdict_once_accepted(stored_review(report)), "undecided");
}

TEST(Reviews, AStoredReportKeepsTheSpeedsOfItsWorkloadsAndNamedCases) {
  auto report = quiet_report();
  report.cases[1].named = true;
  report.cases[1].speed = speed(core::Change::faster, 1.5, 2, 2.5);
  const auto read = core::parse_report(core::overview_json(report));
  EXPECT_EQ(speedup_text(read.workloads.at(0).speed), "1.00× (0.99–1.01)");
  const auto& named = read.cases.at(1);
  EXPECT_TRUE(named.named);
  EXPECT_EQ(named.id + speedup_text(named.speed), "--softmax 8x82.00× (1.50–2.50)");
}

TEST(Reviews, AFailureIsFinalAndAnOpenOrMissingJobIsNoPass) {
  auto review = stored_review(quiet_report());
  EXPECT_EQ(verdict_once_accepted(review), "pass");
  review.outcomes.emplace_back();
  EXPECT_EQ(verdict_once_accepted(review), "open");
  review.remarks = {{"no-nightly", core::Verdict::fail}};
  EXPECT_EQ(verdict_once_accepted(review, 0), "fail");
  review.outcomes.back().obstacle = "no runner";
  EXPECT_EQ(verdict_once_accepted(review), "undecided");
}

TEST(Reviews, OnAReleaseBranchAChangeOfTheApiIsNoFix) {
  auto report = quiet_report();
  report.api = {.removed_functions = {"primitive_create"}};
  auto review = stored_review(report);
  EXPECT_EQ(verdict_once_accepted(review, 0), "pass");
  review.api_changes = core::Strictness::refuse;
  EXPECT_EQ(verdict_once_accepted(review, 0), "fail");
}

TEST(Reviews, APrivateFindingsNumberIsAcceptedForOneRunOnly) {
  const core::Report report{
      .verdict = core::Verdict::fail,
      .findings = {{.kind = core::Kind::crash, .id = "crash-private-1", .blocking = true}}};
  core::Review review{.outcomes = {{.report = report, .pin = "a", .run = "1"}}};
  const analysis::Waiver waiver{"crash-private-1", "why",
                                analysis::scopes_of(review, "crash-private-1").at(0)};
  review.outcomes[0].run = "2";
  analysis::judge(review, {waiver});
  EXPECT_EQ(review.verdict, core::Verdict::fail);
}

}  // namespace
}  // namespace upgate::test
