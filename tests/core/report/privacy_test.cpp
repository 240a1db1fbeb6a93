#include "core/report/privacy.hpp"

#include "core/report/json.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Privacy, ThePublicPartHasAPrivateWorkloadsFindingsAndNoneOfItsText) {
  const std::string hidden = "--eltwise SECRET";
  const std::string shared = "--eltwise 8";
  const core::Symptom symptom{core::SymptomKind::death,
                              core::Phase::execute,
                              "jit_kernel",
                              {"SECRET"},
                              {"SECRET"},
                              "SIGSEGV"};
  const core::Side side{
      .status = core::Status::crashed, .detail = "SECRET", .trace = "SECRET", .symptom = symptom};
  core::Report report{.verdict = core::Verdict::fail, .command = {"upgate", "compare"}};
  report.cases = {{{hidden, {side, side}}}, {{shared}}};
  report.workloads = {{{"ours", {side, side}}, "ours", {{hidden, 1, "SECRET"}, {shared, 1}}},
                      {{"open"}, "open", {{shared, 1}}}};
  auto& ours = report.workloads[0];
  ours.facts = {true,       true,       {{"SECRET", 1}},
                {"SECRET"}, {"SECRET"}, core::Command{.run = {"SECRET"}}};
  ours.logs = {"SECRET", "SECRET"};
  ours.kernels = {{{"SECRET"}}};
  ours.traced = {.problems = *ours.kernels};
  ours.agreement = {.mismatch = "SECRET"};
  report.installs.candidate.is_environment = true;
  report.installs.candidate.packages = {report.scope = report.installs.candidate.origin = "SECRET"};
  core::Finding finding{core::Kind::crash, {},         "SECRET", true, "ours",   hidden,
                        "SECRET",          "SECRET",   {},       {},   "SECRET", {hidden},
                        "SECRET",          "jit:avx2", symptom};
  report.findings = {finding, {.kind = core::Kind::slower, .workload = "ours", .case_id = shared}};
  report.not_tested = {{"SECRET", "SECRET", "ours"}};

  const auto shown = public_part(report);
  EXPECT_THAT(core::to_json(shown), Not(HasSubstr("SECRET")));
  EXPECT_EQ(shown.verdict, core::Verdict::fail);
  EXPECT_TRUE(shown.findings.at(0).blocking);
  EXPECT_EQ(shown.findings[0].summary, "SIGSEGV in execute jit:avx2; the case is private");
  EXPECT_EQ(shown.findings[0].reproducer, "upgate compare --workload ours");
  EXPECT_EQ(shown.findings.at(1).workload, "") << "or it would tell that the workload has the case";
  EXPECT_EQ(shown.find_case(shared).id, shared);
  EXPECT_EQ(shown.not_tested.at(0).what, "some or all of ours");
  EXPECT_EQ(core::to_json(public_part(shown)), core::to_json(shown));
}

}  // namespace
}  // namespace upgate::test
