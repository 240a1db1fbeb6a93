// Wrong results, groups, fallbacks, buffer sizes and the API.
#include "analysis/findings/api.hpp"
#include "analysis/findings/fallbacks.hpp"
#include "analysis/timing/subjects.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;
using core::Depth;
using core::Status;

core::Side failing(Status status, const std::string& symptom,
                   const std::string& implementation = "jit") {
  auto found = side(status, implementation);
  found.symptom = {symptom, "execute"};
  return found;
}

class Changes : public Judging {
 protected:
  Changes() {
    report.command.insert(report.command.end(), {"--threads", "2"});
    report.checking = 1s;
    report.workloads.push_back({{.id = "kernels"}, "kernels", {}, true});
  }

  core::CaseResult& add(const std::string& id, const core::Side& baseline,
                        const core::Side& candidate) {
    report.workloads.back().uses.push_back({id, 1, "table"});
    return report.cases.emplace_back(
        core::CaseResult{{id, {baseline, candidate}}, false, Depth::checked, true});
  }

  core::Side ok = side(Status::ok, "jit");
  core::Side on_reference = side(Status::ok, "ref:any");
  core::Side wrong = failing(Status::wrong, "value");
  core::Side crashed = failing(Status::crashed, "SIGSEGV");
};

TEST_F(Changes, ASuiteThatChangesNothingIsPerformanceOnlyAndLeavesNoGap) {
  add("--sum 1", ok, ok);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(report.performance_only, true);
  EXPECT_THAT(report.not_tested, IsEmpty());
  EXPECT_EQ(analysis::subjects_of(report).size(), 3U) << "the model and its two cases";
}

TEST_F(Changes, OnlyANewWrongResultBlocks) {
  add("--sum 1", wrong, wrong);
  add("--sum 2", wrong, ok);
  EXPECT_EQ(judged(), "pass: fixed wrong-result pre-existing wrong-result");
  EXPECT_EQ(report.scope, "Not performance only: it fixes 1 failure.");
  add("--sum 3", side(Status::unsupported), wrong);
  EXPECT_THAT(judged(), StartsWith("fail: new wrong-result! "));
  EXPECT_THAT(judged_by("[block]\nwrong-result = false"), StartsWith("pass"));
}

TEST_F(Changes, AMemoryBugThatChangesItsSymptomIsNotNewButDirtyPaddingExcusesNoCrash) {
  auto& result = add("--sum 1", failing(Status::wrong, "overrun"), crashed);
  EXPECT_EQ(judged(), "pass: pre-existing crash");
  result.sides.baseline.symptom.name = "padding";
  EXPECT_EQ(judged(), "fail: new crash!");
}

TEST_F(Changes, ASuitesFailuresWithOneCauseAreOneFindingWhoseIdOutlivesItsFirstCase) {
  for (const auto* id : {"--sum 1", "--sum 2", "--sum 3", "--concat 1x1:1x1"}) add(id, ok, crashed);
  add("--sum 4", ok, failing(Status::crashed, "SIGSEGV", "gemm"));
  EXPECT_EQ(judged(), "fail: new crash! new crash! new crash!");
  EXPECT_EQ(report.reason, "3 new crashes");
  const auto first = report.findings[0];
  EXPECT_THAT(first.cases, ElementsAre("--sum 1", "--sum 2", "--sum 3"));
  report.cases[2].sides.candidate = ok;
  judged();
  EXPECT_EQ(report.findings[0].id, first.id);
}

TEST_F(Changes, AcceptingOneCaseOfAGroupAcceptsNoOther) {
  for (const auto* id : {"--sum 1", "--sum 2"}) add(id, ok, crashed);
  EXPECT_EQ(judged_by("[[accept]]\ncase = '--sum 1'\nkind = 'crash'\nreason = 'unused'"),
            "fail: new crash! new crash");
  EXPECT_THAT(report.findings[0].cases, ElementsAre("--sum 2"));
}

TEST_F(Changes, WhatFailsOnlyOnOneThreadIsReproducedOnOne) {
  add("--sum 1", ok, wrong).threads = 1;
  judged();
  EXPECT_THAT(report.findings[0].reproducer, testing::EndsWith("--threads 1 --case '--sum 1'"));
  EXPECT_EQ(report.findings[0].benchdnn, "OMP_NUM_THREADS=1 benchdnn --sum 1");
}

TEST_F(Changes, BenchdnnIsGivenNoOptionThatItLacks) {
  add("--pool --dtag=acdb mb1ic8ih4kh2", ok, wrong);
  judged();
  EXPECT_THAT(report.findings[0].reproducer, HasSubstr("--dtag=acdb"));
  EXPECT_THAT(report.findings[0].benchdnn, testing::EndsWith("benchdnn --pool mb1ic8ih4kh2"));
}

TEST_F(Changes, ACaseThatWasOnlyCreatedCanBeLost) {
  auto created = side(Status::not_run);
  created.created = true;
  add("--sum 1", created, side(Status::unsupported));
  EXPECT_EQ(judged(), "fail: new unsupported!");
}

TEST_F(Changes, TheLongestCaseOfAFallbackIsTimedAndConfirmsItWithoutBlocking) {
  add("--sum 1", ok, on_reference).sides.candidate.traced_time = 1ms;
  auto& longest = add("--sum 2", ok, on_reference);
  longest.sides.candidate.traced_time = 2ms;
  analysis::choose_probes(report);
  EXPECT_EQ(report.cases[2].depth, Depth::checked);
  EXPECT_EQ(longest.depth, Depth::probed);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(report.not_tested.at(0).what, "2 cases that fell to a reference implementation");

  longest.speed = speed(Change::equivalent, 0.99, 1, 1.01);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.not_tested, IsEmpty());
  longest.speed = speed(Change::slower, 0.09, 0.1, 0.11);
  EXPECT_EQ(judged(), "pass: new fallback");
  EXPECT_EQ(judged_by("[block]\nfallback = true"), "fail: new fallback!");
}

TEST_F(Changes, ABufferOfAnotherSizeIsAFinding) {
  auto& sides = add("--reorder 1", ok, ok).sides;
  sides.baseline.sizes = {{"dst", "aBcd16b", 1368}};
  sides.candidate.sizes = {{"dst", "aBcd16b", 2304}};
  EXPECT_EQ(judged(), "pass: new size");
  EXPECT_THAT(report.findings[0].summary, HasSubstr("aBcd16b, went from 1368 to 2304 bytes"));
  EXPECT_EQ(report.performance_only, false);
}

TEST_F(Changes, TheApiIsComparedByName) {
  add("--sum 1", ok, ok);
  const core::protocol::Api before{
      "dnnl_", "libdnnl.so.1", {"old", "kept"}, {{"tag_t", "ab", 3}, {"tag_t", "last", 4}}};
  auto after = before;
  report.api = analysis::api_changes({before, after});
  EXPECT_EQ(judged(), "pass:");
  after.functions = {"kept"};
  after.enumerators = {
      {"tag_t", "ab", 3}, {"tag_t", "ba", 4}, {"tag_t", "bc", 5}, {"tag_t", "last", 6}};
  report.api = analysis::api_changes({before, after});
  EXPECT_EQ(judged(), "pass: new api");
  EXPECT_EQ(
      report.findings[0].summary,
      "1 function removed (old); 1 enumerator renumbered (last); 2 enumerators added (2 of tag_t)");
}

TEST(Apis, AFunctionIsRemovedOnceItIsNoLongerDeclaredOrNoLongerExported) {
  const auto changes = analysis::api_changes(
      {{.functions = {"hidden", "left_out"}, .exported = {"hidden", "left_out", "undeclared"}},
       {.functions = {"left_out", "new", "undeclared"}, .exported = {"hidden", "new"}}});
  EXPECT_THAT(changes.removed_functions, ElementsAre("hidden", "left_out", "undeclared"));
  EXPECT_THAT(changes.added_functions, ElementsAre("new"));
}

}  // namespace
}  // namespace upgate::test
