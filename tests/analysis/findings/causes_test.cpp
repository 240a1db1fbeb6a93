// Findings of the search: which cases share one, and which block.
#include "analysis/findings/findings.hpp"
#include "core/report/groups.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {

class TracedCauses : public JudgingASuite {
 protected:
  void add_slower(const std::string& id, double slowdown, const Strings& networks = {}) {
    auto& result = add(id, ok, ok);
    result.depth = core::Depth::screened;
    result.speed = {core::Change::slower, 1 / slowdown, {{0.9 / slowdown, 1.1 / slowdown}}};
    report.workloads.back().uses.back().networks = networks;
  }
};

TEST_F(TracedCauses, AreOneFindingWithTheSmallestCaseAndTheTrigger) {
  add("--ip large", ok, failing(core::Status::wrong, core::SymptomKind::value, "gemm"));
  EXPECT_EQ(judged(), "fail: new wrong-result!");
  const auto untraced_id = report.findings[0].id;
  const auto key = analysis::cause_of(
      "--ip small", add("--ip small", ok, wrong).sides.candidate.failure(), "jit");
  EXPECT_EQ(judged(), "fail: new wrong-result! new wrong-result!");

  report.causes = {{core::Kind::wrong_result,
                    core::Origin::introduced,
                    key,
                    {"--ip small", "--ip large"},
                    core::Trigger{"ip"}}};
  ASSERT_EQ(judged(), "fail: new wrong-result!");
  EXPECT_THAT(report.findings[0].cases, testing::ElementsAre("--ip small", "--ip large"));
  EXPECT_THAT(report.findings[0].reproducer, testing::HasSubstr("--ip small"));
  EXPECT_EQ(report.findings[0].triggers.size(), 1U);

  EXPECT_EQ(judged_by("[[accept]]\nreason = 'known'\nid = '" + untraced_id + "'"),
            "fail: new wrong-result! new wrong-result")
      << "an acceptance of the id without the search still holds for its case";
}

TEST_F(TracedCauses, OnlyALayerOfANetworkBlocksAndHidesNoLargerSlowdownOfItsCause) {
  add_slower("--ip generated", 20);
  add_slower("--ip mild", 1.4, {"dlrm"});
  ASSERT_EQ(judged(), "pass: new slower");
  EXPECT_EQ(report.findings[0].case_id, "--ip generated");

  add_slower("--ip layer", 1.6, {"gpt2", "dlrm"});
  ASSERT_EQ(judged(), "fail: new slower! new slower");
  EXPECT_EQ(report.findings[0].case_id, "--ip layer");
  EXPECT_EQ(report.findings[1].case_id, "--ip generated");
  EXPECT_EQ(report.findings[1].number, report.findings[0].number);
  EXPECT_THAT(core::groups_of(report), testing::SizeIs(2));
  EXPECT_THAT(report.findings[0].networks, testing::UnorderedElementsAre("gpt2", "dlrm"));
}

TEST_F(TracedCauses, APassNeedsGeneratedCasesThatRanAndNoOpenLayer) {
  report.workloads.back().facts.is_generated = true;
  report.explored = {.tried = 400};
  EXPECT_EQ(judged(), "undecided:");
  report.explored->cases = 300;
  EXPECT_EQ(judged(), "pass:");
  report.open_layers = {"--ip layer"};
  EXPECT_EQ(judged(), "undecided:");
}

}  // namespace
}  // namespace upgate::test
