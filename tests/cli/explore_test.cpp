// The search finds a fault that it was not told of, in a real library.
#include "benchmarks/support/conditional_faults.hpp"
#include "tests/support/binary.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

class Exploring : public Binary {
 protected:
  // So short a search is one batch of cases, or a few on a quick machine.
  std::vector<nlohmann::json> blockers(const std::string& candidate, const std::string& seed) {
    const auto report =
        json_of({"compare", "debian:trixie", candidate, "--no-timing", "--threads=2",
                 "--workload=explore", "--explore=0.1", "--seed", seed});
    EXPECT_EQ(report["explored"]["seed"].dump(), seed);
    EXPECT_GE(report["explored"].value("tried", 0), 400);
    EXPECT_LT(report["cases"].size(), 40U) << "only cases with a finding are kept";
    return util::filter(report["findings"].get<std::vector<nlohmann::json>>(),
                        [](auto& finding) { return finding.value("blocking", false); });
  }
};

TEST_F(Exploring, APlantedFaultIsOneFindingWithItsTriggerAndOneIdUnderAnySeed) {
  const auto planted =
      benchmarks::plant_faults(debian("trixie").tree, shared_cache() / "conditions",
                               {"wrong matmul rows = 1 sum = 1"})
          .text();
  const auto first = blockers(planted, "1");
  ASSERT_EQ(first.size(), 1U) << output.out;
  EXPECT_THAT(output.out,
              testing::ContainsRegex("Trigger: any matmul with any sum[^\n]* and M = 1\n"));
  const auto second = blockers(planted, "2");
  ASSERT_EQ(second.size(), 1U) << output.out;
  EXPECT_EQ(first[0]["id"], second[0]["id"]);

  EXPECT_THAT(findings(json_of({"compare", "debian:trixie", planted, "--no-timing", "--case",
                                first[0].value("case", "")})),
              testing::ElementsAre("new wrong-result!"));
}

TEST_F(Exploring, ACaseThatAnswersWithinTheTimeoutIsNoHangAndWhatItCostIsListed) {
  const auto planted = benchmarks::plant_faults(debian("trixie").tree, shared_cache() / "pauses",
                                                {"pause matmul rows >= 1"})
                           .text();
  const auto report = json_of({"compare", "debian:trixie", planted, "--no-timing", "--threads=1",
                               "--workload=explore", "--explore=0.1", "--timeout=10"});
  EXPECT_THAT(findings(report), testing::Not(testing::Contains("new timeout!")));
  EXPECT_THAT(report["not_tested"].dump(),
              testing::AllOf(testing::HasSubstr("generated matmul cases"),
                             testing::HasSubstr("did not hang")));
}

}  // namespace
}  // namespace upgate::test
