#include "analysis/timing/speedup.hpp"
#include "analysis/verdict/policy.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Status;

class JudgingAgain : public JudgingASuite {
 protected:
  // Stores the judged report, and judges what is read back.
  core::Report under(const std::string& policy) {
    auto stored = core::parse_report(core::to_json(report));
    analysis::judge_under(core::parse_config(policy, "upgate.toml").policy, stored);
    return stored;
  }

  void slow_the_model(double slowdown) {
    auto& model = report.workloads[0];
    model.observations.clear();
    analysis::Moments moments;
    for (const double noise : {0.0, 0.002, -0.002, 0.001, -0.001, 0.0, 0.002, -0.002}) {
      model.observations.push_back({{1ms, slowdown * 1ms}, noise - std::log(slowdown)});
      moments.add(model.observations.back().log_ratio);
    }
    model.speed = analysis::assess(moments, {0.02});
  }

  std::string acceptances() {
    const auto review = core::review_of({report});
    return util::join(groups_of(review), "\n", [](const core::Group& group) {
      return core::toml_text(analysis::policy::acceptance_for(group, "known"));
    });
  }
};

TEST_F(JudgingAgain, UnderTheSamePolicyChangesNoFinding) {
  auto lacking = side(Status::unsupported);
  lacking.refusal = core::protocol::Refusal::missing;
  auto unbuilt = lacking;
  unbuilt.refusal = core::protocol::Refusal::not_built;
  add("--pool 1", ok, crashed);
  add("--pool 2", ok, lacking);
  add("--brgemm 3", ok, unbuilt);
  slow_the_model(1.3);
  report.other_cpus = {{.target = "x86-64:icelake",
                        .findings = {{.kind = core::Kind::fallback,
                                      .id = "fallback-1",
                                      .blocking = true,
                                      .case_id = "--conv 9",
                                      .cases = {"--conv 9"},
                                      .networks = {"vgg"},
                                      .targets = {"x86-64:icelake"}}}}};
  EXPECT_EQ(judged(), "fail: new crash! new unsupported! new slower! new fallback!");
  EXPECT_EQ(core::to_json(core::Report{.findings = under("").findings}),
            core::to_json(core::Report{.findings = report.findings}));
  EXPECT_EQ(under(acceptances()).verdict, core::Verdict::pass);
}

TEST_F(JudgingAgain, ANewThresholdClassesTheStoredSamplesAnew) {
  add("--sum 1", ok, ok);
  slow_the_model(1.1);
  EXPECT_EQ(judged(), "fail: new slower!");
  report = under("thresholds.workload = '30%'");
  EXPECT_EQ(report.verdict, core::Verdict::pass);
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_EQ(under("").reason, "model is 10 % slower");
}

TEST_F(JudgingAgain, CausesKeepTheirNumbersAndAnAcceptanceCoversAWholeCause) {
  report.cases[0].sides.candidate = wrong;
  add("--eltwise 9", ok, wrong);
  add("--pool 1", ok, crashed);
  judged();
  const auto numbers = [](const core::Report& judged) {
    std::map<std::string, int> found;
    for (const auto& finding : judged.findings) found[finding.id] = finding.number;
    return found;
  };
  const auto text = acceptances();
  const auto after = under(text.substr(0, text.rfind("[[accept]]")));
  EXPECT_EQ(numbers(after), numbers(report));
  EXPECT_THAT(after.reason, testing::EndsWith("; elsewhere: 1 new crash"));
  EXPECT_EQ(std::ranges::count(after.findings, "known", &core::Finding::accepted), 2);
}

TEST_F(JudgingAgain, AnAcceptedSlowdownBlocksAgainOnceItIsMuchLarger) {
  add("--sum 1", ok, ok);
  slow_the_model(1.2);
  judged();
  const auto text = acceptances();
  EXPECT_THAT(under(text).reason, StartsWith("model is 20 % slower (accepted);"));
  slow_the_model(1.4);
  EXPECT_EQ(judged_by(text), "fail: new slower!");
}

TEST_F(JudgingAgain, AnUntimedLayerIsADoubtUntilThePolicyLetsItThrough) {
  report.open_layers = {add("--eltwise 9", ok, ok).id};
  EXPECT_EQ(judged(), "undecided:");
  for (const auto* policy :
       {"block.elsewhere = false", "accept = [{case = '--eltwise 9', reason = 'not ours'}]"}) {
    EXPECT_EQ(under(policy).verdict, core::Verdict::pass) << policy;
    EXPECT_THAT(under(policy).unused_policy, IsEmpty());
  }
}

TEST_F(JudgingAgain, APublicPartNeverLosesThePrivateFindingsThatItCannotCheck) {
  report.workloads[0].facts.is_private = true;
  report.cases[0].sides.candidate = crashed;
  judged();
  report = core::public_part(report);
  EXPECT_EQ(under("").verdict, core::Verdict::fail);
  EXPECT_EQ(under("").reason, report.reason);
}

}  // namespace
}  // namespace upgate::test
