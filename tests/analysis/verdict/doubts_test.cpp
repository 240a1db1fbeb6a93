// A pass needs evidence for all that was named.
#include <algorithm>

#include "analysis/search/bisection.hpp"
#include "analysis/search/recommendation.hpp"
#include "core/report/json.hpp"
#include "tests/support/judging.hpp"
#include "tests/support/random_reports.hpp"

namespace upgate::test {
namespace {
using core::Change;
using core::Status;
using testing::EndsWith;

class Doubts : public Judging {
 protected:
  core::CaseResult& name_case(Status baseline, Status candidate) {
    const auto id = "--sum " + std::to_string(report.cases.size());
    auto& result =
        report.cases.emplace_back(core::Result{id, {side(baseline), side(candidate)}}, true);
    if (result.ran_on_both()) result.speed = speed(Change::equivalent, 0.99, 1, 1.01);
    return result;
  }

  // The model becomes a file, of which each case has 40 ms in 1 call.
  void make_file(const std::vector<core::Skipped>& skipped, double milliseconds = 40) {
    auto& workload = report.workloads[0];
    workload.facts = {.is_counted = true, .skipped = skipped};
    for (auto& use : workload.uses) use = {use.case_id, 1, "", util::Milliseconds(milliseconds)};
  }

  static core::Skipped skipped(double milliseconds, const char* reason = "it is odd") {
    return {reason, 1, util::Milliseconds(milliseconds), core::skip_kind_of_stored(reason)};
  }

  // As a search reads it: from its JSON.
  core::Report stored() {
    judged();
    return core::parse_report(core::to_json(report));
  }

  core::Bisection bisected() {
    analysis::ListedSteps steps;
    core::Bisection found;
    for (const auto& suspect : steps.add_step(stored(), {"debian:a", "debian:b"}))
      found.changes.push_back({suspect.finding});
    steps.conclude(found);
    return found;
  }

  core::Recommendation recommended() {
    return analysis::recommend({"debian:a"}, {{{"debian:b"}, true, stored()}}, {});
  }
};

TEST_F(Doubts, AFileNeedsFourFifthsOfItsTimeAndTheHeadlineGivesLessThanAll) {
  make_file({skipped(0.5)});
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.caveats, IsEmpty());
  make_file({skipped(20)});
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.reason, EndsWith("; 80.0 % of the time of model ran on both sides"));
  make_file({skipped(20.01)});
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_EQ(report.reason,
            "only 79.9 % of the time of model ran on both sides, and a pass needs 80 %");
  report.timing.reset();
  name_case(Status::ok, Status::ok);
  EXPECT_EQ(judged(), "undecided:");
}

TEST_F(Doubts, WithoutTimesAFileIsWeighedByCallsAndACallWithoutOneIsAnAverageOne) {
  make_file({skipped(0)}, 0);
  judged();
  EXPECT_THAT(report.reason, StartsWith("only 66.7 % of the calls of model"));
  report.workloads[0].uses[0].calls = 98;
  EXPECT_EQ(judged(), "pass:");
  report.cases[0].is_too_flaky = true;
  EXPECT_EQ(judged(), "undecided:");
  report.cases[0].is_too_flaky = false;
  make_file({{"the line is cut short", 6}});
  judged();
  EXPECT_THAT(report.reason, StartsWith("only 25.0 % of the time of model"));
}

TEST_F(Doubts, WhatNoCpuKernelWouldRunIsNoPartOfAFilesShare) {
  for (const auto* reason :
       {"it ran on a GPU", "--engine=gpu: upgate runs nothing on a GPU",
        "Reshape has no oneDNN primitive", "Add of int64 has no oneDNN primitive"}) {
    make_file({skipped(1000, reason)});
    EXPECT_EQ(judged(), "pass:") << reason;
  }
  for (const auto* reason : {"Loop has no oneDNN primitive", "a graph partition",
                             "Resize in this form has no oneDNN primitive"}) {
    make_file({skipped(1000, reason)});
    EXPECT_EQ(judged(), "undecided:") << reason;
  }
}

TEST_F(Doubts, AFileWithNoCasesIsUndecidedBesideWhateverRan) {
  make_file({skipped(1)});
  report.workloads[0].uses.clear();
  name_case(Status::ok, Status::ok);
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_THAT(report.reason, StartsWith("only 0 % of the time of model"));
}

TEST_F(Doubts, ANamedCaseThatMayBeATenthSlowerIsUndecidedOnEveryRoute) {
  auto& named = name_case(Status::ok, Status::ok);
  named.speed = speed(Change::inconclusive, 0.92, 1, 1.1);
  EXPECT_EQ(judged(), "pass:");
  EXPECT_EQ(bisected().reason, "no change was found");
  for (const auto& open :
       {speed(Change::inconclusive, 0.9, 1, 1.1), {Change::inconclusive, 0.05}, core::Speed{}}) {
    named.speed = open;
    EXPECT_EQ(judged(), "undecided:");
    EXPECT_EQ(report.reason, "--sum 2 may still be over 10 % slower; raise the timing budget");
    EXPECT_EQ(bisected().verdict, core::Verdict::undecided);
    EXPECT_THAT(bisected().reason, StartsWith("from debian:a to debian:b, --sum 2 may still"));
    EXPECT_EQ(recommended().verdict, core::Verdict::undecided);
  }
}

TEST_F(Doubts, ThePolicySetsHowMuchSlowerANamedCaseMayBe) {
  name_case(Status::ok, Status::ok).speed = speed(Change::inconclusive, 0.7, 1, 1.4);
  EXPECT_EQ(judged_by("block.slower-named-case = false"), "pass:");
  EXPECT_EQ(judged_by("block = {slower-named-case = false, slower-case = '20%'}"), "undecided:");
  EXPECT_THAT(report.reason, HasSubstr("over 20 % slower"));
  EXPECT_EQ(judged_by("accept = [{case = '--sum *', up-to = '45%', reason = 'r'}]"), "pass:");
  EXPECT_EQ(judged_by("accept = [{case = '--sum *', up-to = '40%', reason = 'r'}]"), "undecided:");
  EXPECT_EQ(judged_by("override = [{case = '--sum *', threshold = '45%'}]"), "pass:");
}

TEST_F(Doubts, WhatRanExcusesNoNamedCaseThatDidNot) {
  auto& named = name_case(Status::unsupported, Status::unsupported);
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_EQ(report.reason, "--sum 2 could not be tested (unsupported on both sides)");
  EXPECT_EQ(bisected().reason, "--sum 2 could not be tested (unsupported in every version)");
  named.sides = {side(Status::crashed), side(Status::unsupported)};
  EXPECT_EQ(judged(), "undecided:");
  named.sides = {side(Status::ok), side(Status::not_run)};
  EXPECT_EQ(judged(), "undecided:");
  named.sides = {side(Status::unsupported), side(Status::ok)};
  EXPECT_EQ(judged(), "pass: fixed unsupported");
  named.sides.candidate.checked = core::protocol::Outcome::none;
  EXPECT_EQ(judged(), "undecided: fixed unsupported");
}

TEST_F(Doubts, WhatRanExcusesNoModelOrCommandThatDidNot) {
  name_case(Status::ok, Status::ok);
  report.cases[0].sides.baseline = side(Status::unsupported);
  EXPECT_EQ(judged(), "undecided: fixed unsupported");
  EXPECT_EQ(report.reason, "model could not be timed (1 of its 2 cases did not run on both sides)");
  report.timing.reset();
  EXPECT_EQ(judged(), "pass: fixed unsupported");
  report.workloads.push_back({{"tests"}, "tests", {}, false, {.command = core::Command{}}});
  EXPECT_EQ(judged(), "undecided: fixed unsupported");
  EXPECT_EQ(report.reason, "tests could not be run");
  report.cases[0].sides.candidate = side(Status::unsupported);
  judged();
  EXPECT_THAT(report.reason, HasSubstr("model could not be tested (1 of its 2 cases did not run)"));
}

TEST_F(Doubts, AnAcceptedCrashInAModelLeavesItsSpeedOpenUntilThatIsAcceptedToo) {
  report.cases[0].sides.candidate = side(Status::crashed);
  EXPECT_EQ(judged_by("block.crash = false"), "undecided: new crash");
  EXPECT_EQ(judged_by("block.crash = false\naccept = [{workload = 'model', reason = 'unused'}]"),
            "pass: new crash");
}

TEST_F(Doubts, ABisectionIsOpenForOneCaseThoughItPlacesAnothersCrash) {
  report.cases[0].sides.candidate = side(Status::crashed);
  EXPECT_EQ(bisected().verdict, core::Verdict::pass) << "the model has no speed for that crash";
  name_case(Status::ok, Status::ok).speed = {};
  EXPECT_EQ(bisected().verdict, core::Verdict::undecided);
  EXPECT_THAT(bisected().reason, StartsWith("1 change, 1 for the worse; from debian:a"));
}

TEST_F(Doubts, ACrashIsNewAfterWrongValuesUnlessThoseWereAMemoryFault) {
  report.checking = util::Seconds(1);
  auto& sides = name_case(Status::wrong, Status::crashed).sides;
  using enum core::SymptomKind;
  for (const auto symptom : {value, unwritten, padding, input}) {
    sides.baseline.symptom.kind = symptom;
    EXPECT_EQ(judged(), "fail: new crash!") << core::name_of(symptom);
  }
  EXPECT_THAT(report.scope, StartsWith("Not performance only: it brings 1 new failure"));
  sides.baseline.symptom.kind = overrun;
  EXPECT_EQ(judged(), "pass: pre-existing crash");
  sides = {side(Status::timeout), side(Status::crashed)};
  EXPECT_EQ(judged(), "fail: new crash!");
  sides = {side(Status::wrong), side(Status::timeout)};
  EXPECT_EQ(judged(), "fail: new timeout!");
  sides = {side(Status::crashed), side(Status::wrong)};
  EXPECT_EQ(judged(), "pass: pre-existing wrong-result");
}

TEST_F(Doubts, ANamedCaseThatIsBrokenOnBothSidesPassesAndEveryHeadlineSaysSo) {
  name_case(Status::crashed, Status::crashed);
  EXPECT_EQ(judged(), "pass: pre-existing crash");
  for (const auto& reason : {stored().reason, bisected().reason, recommended().reason})
    EXPECT_THAT(reason, HasSubstr("; --sum 2 is broken on both sides"));
  EXPECT_THAT(recommended().reason, StartsWith("take debian:b"));
}

TEST_F(Doubts, SpeedOnFewerThreadsThanWereAskedForGivesNoPass) {
  report.threads = 2;
  report.installs = {{.threads = 1}, {.threads = 1}};
  EXPECT_EQ(judged(), "undecided:");
  EXPECT_EQ(report.reason,
            "both sides ran on 1 thread, not 2, so no speed can give a pass; try --threads 1");
  report.installs.baseline.threads = 2;
  report.workloads[0].speed = speed(Change::slower, 0.49, 0.5, 0.51);
  EXPECT_EQ(judged(), "fail: new slower!") << "a sequential build is that slow";
  report.installs.candidate.build_options = {"DNNL_CPU_RUNTIME=THREADPOOL"};
  EXPECT_EQ(judged(), "undecided: new slower");
  report.timing.reset();
  report.workloads[0].speed = {};
  EXPECT_EQ(judged(), "pass:");
  EXPECT_THAT(report.reason, EndsWith("; the candidate ran on 1 thread, not 2"));
}

TEST_F(Doubts, TheHeadlineSaysWhenBothSidesLoadedTheSameFile) {
  report.installs = {{.sha256 = "ab"}, {.sha256 = "cd"}};
  EXPECT_THAT(stored().reason, Not(HasSubstr("same file")));
  report.installs.baseline.sha256 = "cd";
  auto again = stored();
  analysis::judge_again(again);
  EXPECT_THAT(again.reason, EndsWith("; both sides loaded the same file"));
}

TEST_F(Doubts, ACaveatThatADoubtStatesIsNotRepeatedHoweverTheDoubtIsWorded) {
  make_file({skipped(80)});
  auto again = stored();
  again.doubts.at(0).reason = "half of it ran";
  again = core::parse_report(core::to_json(again));
  analysis::judge_again(again);
  EXPECT_EQ(again.reason, "half of it ran");

  analysis::ListedSteps steps;
  core::Bisection found;
  steps.add_step(again, {"debian:a", "debian:b"});
  steps.conclude(found);
  EXPECT_EQ(found.reason, "from debian:a to debian:b, half of it ran");
}

TEST_F(Doubts, AnOlderStoredDoubtThatOnlyQuotesItsCaveatDoesNotRepeatItEither) {
  make_file({skipped(80)});
  judged();
  report.doubts.at(0).caveat.clear();
  auto again = core::parse_report(core::to_json(report));
  analysis::judge_again(again);
  EXPECT_EQ(again.reason,
            "only 50.0 % of the time of model ran on both sides, and a pass needs 80 %");
}

// The promise, written again from the manual and without the code under test.
class Promise {
 public:
  explicit Promise(const core::Report& report) : report_(report) {}

  // Empty if a pass has all its evidence.
  [[nodiscard]] std::string breach() const {
    for (const auto which : core::both) {
      if (report_.timing && !report_.cases.empty() && report_.installs[which].threads != 2)
        return "threads";
    }
    for (const auto& result : report_.cases) {
      if (result.named && !is_kept(result)) return result.id;
    }
    for (const auto& workload : report_.workloads) {
      if (!is_kept(workload)) return workload.name;
    }
    return report_.cases.empty() && report_.workloads.empty() ? "nothing" : "";
  }

 private:
  static bool is_known(const core::Result& result) {
    const auto& [baseline, candidate] = result.sides;
    const bool is_lost = candidate.status == Status::unsupported &&
                         (baseline.status == Status::ok || baseline.created);
    return is_broken(candidate.status) || is_lost ||
           (candidate.status == Status::ok && baseline.status != Status::not_run);
  }

  [[nodiscard]] bool is_bounded(const core::Result& result) const {
    const auto& interval = result.speed.interval;
    return !report_.timing || (interval && 1 / interval->low <= 1.1 + 1e-9);
  }

  [[nodiscard]] bool is_kept(const core::CaseResult& result) const {
    const auto& candidate = result.sides.candidate;
    if (candidate.status == Status::ok && candidate.checked == core::protocol::Outcome::none)
      return false;
    return is_known(result) && (!result.ran_on_both() || is_bounded(result));
  }

  [[nodiscard]] bool is_kept(const core::WorkloadResult& workload) const {
    if (workload.facts.command) {
      return workload.obstacle.empty() && workload.sides.candidate.status == Status::ok &&
             (!workload.ran_on_both() || is_bounded(workload));
    }
    double ran = 0;
    double all = 0;
    const auto weight = [](const auto& part) {
      return part.logged.count() > 0 ? part.logged.count() : static_cast<double>(part.calls);
    };
    for (const auto& use : workload.uses) {
      const auto& result = report_.find_case(use.case_id);
      if (!workload.facts.is_counted && !(report_.timing ? result.ran_on_both() : is_known(result)))
        return false;
      all += weight(use);
      ran += result.ran_on_both() ? weight(use) : 0;
    }
    for (const auto& part : workload.facts.skipped)
      all += part.reason == "it ran on a GPU" ? 0 : weight(part);
    return is_bounded(workload) && (!workload.facts.is_counted || (ran > 0 && ran / all >= 0.8));
  }

  const core::Report& report_;
};

TEST(GeneratedReports, NoPassLacksEvidenceForAnythingThatWasNamed) {
  RandomReports reports(1);
  std::map<core::Verdict, int> verdicts;
  for (int number = 0; number < 5000; ++number) {
    auto report = reports.next();
    analysis::judge(report);
    ++verdicts[report.verdict];
    if (report.verdict != core::Verdict::pass) continue;
    ASSERT_EQ(Promise(report).breach(), "") << core::to_json(report);
  }
  for (const auto verdict : {core::Verdict::pass, core::Verdict::fail, core::Verdict::undecided})
    EXPECT_GT(verdicts[verdict], 500) << name_of(verdict);
}

}  // namespace
}  // namespace upgate::test
