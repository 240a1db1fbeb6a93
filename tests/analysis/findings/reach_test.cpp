#include "analysis/verdict/policy.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using core::Kind;
using core::Status;

// The model's softmax runs on "jit:avx2". The suite's softmax crashes there, at another size.
class Reaching : public JudgingASuite {
 protected:
  Reaching() {
    add(suite_case, side(Status::ok),
        failing(Status::crashed, core::SymptomKind::death, "jit:avx2"));
  }

  void give_trigger(const std::string& type) {
    report.causes = {{Kind::crash,
                      core::Origin::introduced,
                      "key",
                      {suite_case},
                      core::Trigger{"softmax", "", {{"type", {type}}}}}};
  }

  [[nodiscard]] const core::Reach& reach() const { return report.findings.at(0).reach; }

  static constexpr auto suite_case = "--softmax 3x3";
  static constexpr auto only_own = "block.elsewhere = false";
};

TEST_F(Reaching, AKernelInCommonIsNamedAndATriggerThatNoCaseMeetsClearsTheWorkload) {
  give_trigger("bf16");
  EXPECT_EQ(judged(), "fail: new crash!");
  EXPECT_THAT(reach().same_kernel, ElementsAre("model"));
  EXPECT_THAT(reach().meets_trigger, IsEmpty());
  EXPECT_EQ(report.reason, "your workloads are not affected; elsewhere: 1 new crash");
  EXPECT_EQ(judged_by(only_own), "pass: new crash");
  EXPECT_THAT(report.reason, HasSubstr("the policy lets through 1 new failure"));
}

TEST_F(Reaching, ATriggerThatACaseMeetsBlocksWhateverThePolicySaysOfElsewhere) {
  give_trigger("f32");
  EXPECT_EQ(judged_by(only_own), "fail: new crash!");
  EXPECT_THAT(reach().meets_trigger, ElementsAre("model"));
  EXPECT_EQ(report.reason, "1 new crash that may reach model");
}

TEST_F(Reaching, WithoutATriggerTheKernelDecides) {
  EXPECT_EQ(judged_by(only_own), "fail: new crash!");
  report.cases.back().sides.candidate.implementation = "other";
  EXPECT_EQ(judged_by(only_own), "pass: new crash");
  EXPECT_THAT(reach().same_kernel, IsEmpty());
}

TEST_F(Reaching, ACommandsCasesAreUnknownSoItsKernelDecides) {
  give_trigger("bf16");
  auto& command = report.workloads[0];
  command.uses.clear();
  command.facts.command.emplace();
  command.traced = {.problems = {{"--softmax 8x8", {"ref:any", "jit:avx2, ref:any"}}}};
  EXPECT_EQ(judged_by(only_own), "fail: new crash!");
  EXPECT_THAT(reach().workloads, ElementsAre("model"));
}

TEST_F(Reaching, WhatIsSeenInAWorkloadComesFirst) {
  give_trigger("bf16");
  report.cases[0].sides.candidate = wrong;
  report.cases[0].speed = {};
  EXPECT_EQ(judged(), "fail: new crash! new wrong-result!");
  EXPECT_EQ(report.reason, "1 new wrong result in model; elsewhere: 1 new crash");
  EXPECT_EQ(report.findings[1].number, 1);
}

TEST_F(Reaching, NoWorkloadIsCalledUnaffectedWithoutEvidence) {
  give_trigger("bf16");
  report.workloads[0].speed = speed(core::Change::inconclusive, 0.8, 1, 1.2);
  judged();
  EXPECT_THAT(report.reason, StartsWith("your workloads may be affected;"));
  report.timing.reset();
  judged();
  EXPECT_THAT(report.reason, HasSubstr("whose speed was not measured"));
}

TEST_F(Reaching, WithOnlySuitesEverythingStillBlocks) {
  report.workloads.erase(report.workloads.begin());
  EXPECT_EQ(judged_by(only_own), "fail: new crash!");
  EXPECT_EQ(report.reason, "1 new crash");
}

TEST_F(Reaching, APublicReportTellsThatAPrivateWorkloadIsAffectedAndNotByWhat) {
  give_trigger("f32");
  report.workloads[0].facts.is_private = true;
  judged();
  EXPECT_EQ(report.reason, "model is affected; 1 new crash");
  report = core::parse_report(core::to_json(core::public_part(report)));
  EXPECT_THAT(core::to_json(core::Report{.findings = report.findings}), Not(HasSubstr("model")));
  analysis::judge_again(report);
  EXPECT_EQ(report.reason, "model is affected; 1 new crash");
}

}  // namespace
}  // namespace upgate::test
