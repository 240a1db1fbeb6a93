#include "analysis/timing/weighted_workload.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/findings/findings.hpp"
#include "analysis/verdict/verdict.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using core::Status;
using util::Nanoseconds;

// Case i has i + 1 calls of 1 µs.
core::Report counted_report(int count) {
  core::Report report;
  auto& workload = report.workloads.emplace_back();
  workload.id = workload.name = "log";
  workload.facts.is_counted = true;
  const core::Side side{.status = Status::ok, .traced_time = Nanoseconds(1000)};
  for (int index = 0; index < count; ++index) {
    workload.uses.push_back({std::to_string(index), index + 1});
    report.cases.push_back({{std::to_string(index), {side, side}}, false, core::Depth::checked});
  }
  return report;
}

TEST(Counted, AWorkloadsSpeedIsOfItsWholeTimeWeightedByCalls) {
  const std::vector<analysis::Draw> draws{{"a", 1000}, {"b", 1}};
  const std::vector<core::Observation> observations{
      {{Nanoseconds(1), Nanoseconds(2)}, std::log(0.5)},
      {{Nanoseconds(500), Nanoseconds(100)}, std::log(5)}};
  EXPECT_NEAR(std::exp(analysis::weighted_sum(draws, observations).log_ratio), 1500. / 2100, 1e-12);
}

TEST(Counted, DrawsAreFewAndStandForEveryCallWithoutBias) {
  auto report = counted_report(500);
  report.cases[0].sides.candidate.traced_time *= 1e6;
  std::mt19937 random(1);
  constexpr int pairs = 400;
  double light = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const auto draws = analysis::draw_cases(report, report.workloads[0], random);
    ASSERT_LE(draws.size(), analysis::most_drawn);
    ASSERT_EQ(draws[0].case_id, "0") << "what has become far slower is always timed";
    for (const auto& draw : draws) light += std::stoi(draw.case_id) < 100 ? draw.calls / pairs : 0;
  }
  EXPECT_NEAR(light, 100 * 101 / 2., 250);

  analysis::choose_timed_cases(report);
  EXPECT_EQ(std::ranges::count(report.cases, core::Depth::timed, &core::CaseResult::depth),
            analysis::most_timed_cases);
  EXPECT_EQ(report.cases[0].depth, core::Depth::timed);
  EXPECT_EQ(report.cases[1].depth, core::Depth::checked);
}

TEST(Counted, ALogWhoseTimeMostlyDidNotRunIsUndecidedHoweverManyCasesDid) {
  auto report = counted_report(10);
  for (auto& use : report.workloads[0].uses)
    use.logged = util::Milliseconds(use.calls == 1 ? 91 : 1);
  report.cases[0].sides = {{.status = Status::unsupported}, {.status = Status::unsupported}};
  analysis::judge(report);
  EXPECT_EQ(report.verdict, core::Verdict::undecided);
}

TEST(Commands, AFailureOfTheBaselineExcusesOnlyItsLike) {
  const auto origin = [](Status baseline, Status candidate) {
    const core::WorkloadResult workload{{"tests", {{.status = baseline}, {.status = candidate}}}};
    return analysis::command_failure(workload)
        .value_or(core::Finding{.origin = core::Origin::flaky})
        .origin;
  };
  EXPECT_EQ(origin(Status::wrong, Status::wrong), core::Origin::pre_existing);
  EXPECT_EQ(origin(Status::wrong, Status::crashed), core::Origin::introduced);
  EXPECT_EQ(origin(Status::crashed, Status::ok), core::Origin::fixed);
}

TEST(Commands, KernelsAreMatchedByShapeAcrossNotations) {
  const auto trace = [](const std::string& layout, const std::string& kernel) {
    return core::Workload{
        .cases = {cases::parse_case("--matmul --stag=" + layout + " 2x3:3x4"),
                  cases::parse_case("--sum 7")},
        .layers = {
            {.calls = 5, .logged = util::Milliseconds(kernel.size()), .implementation = kernel},
            {.case_index = 1, .implementation = "same"}}};
  };
  const auto changes = analysis::traced_problems({trace("ab", "gemm"), trace("any", "brg")});
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(changes[0].problem, "--matmul 2x3:3x4");
  EXPECT_EQ(changes[0].implementation.baseline + " " + changes[0].implementation.candidate,
            "gemm brg");
  EXPECT_EQ(changes[0].calls.candidate, 5);
  EXPECT_EQ(changes[0].time.candidate.count(), 3);
}

}  // namespace
}  // namespace upgate::test
