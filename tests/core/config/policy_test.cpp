#include "core/config/policy.hpp"

#include "core/config/config.hpp"
#include "tests/support/common.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using core::Kind;

core::Policy parse(const std::string& text) {
  return core::parse_config(text, "upgate.toml").policy;
}

std::string refusal(const std::string& text) {
  return error_of<util::InputError>([&] { return parse(text); });
}

TEST(PolicyFile, AnEmptyOneHasTheContractsDefaults) {
  const auto policy = parse("# nothing yet\n");
  EXPECT_EQ(policy.thresholds.of_case, 0.05);
  EXPECT_EQ(policy.thresholds.workload, 0.02);
  EXPECT_EQ(policy.slower_case_blocks_past, 0.5);
  EXPECT_THAT(policy.blocking, ElementsAre(Kind::build, Kind::crash, Kind::wrong_result,
                                           Kind::timeout, Kind::unsupported));
}

TEST(PolicyFile, ReadsEveryTable) {
  const auto policy = parse(R"(
[thresholds]
case = "7.5%"
workload = 3
[[override]]
case = "--softmax   *"
threshold = "20%"
[block]
memory = true
timeout = false
slower-case = false
[[accept]]
workload = "bert"
up-to = "8%"
reason = "traded for accuracy"
)");
  EXPECT_EQ(policy.thresholds.of_case, 0.075);
  EXPECT_EQ(policy.thresholds.workload, 0.03);
  ASSERT_EQ(policy.overrides.size(), 1U);
  EXPECT_EQ(policy.overrides[0].selector.case_id, "--softmax *");
  EXPECT_EQ(policy.overrides[0].threshold, 0.2);
  EXPECT_THAT(policy.blocking, ElementsAre(Kind::build, Kind::crash, Kind::wrong_result,
                                           Kind::unsupported, Kind::memory));
  EXPECT_FALSE(policy.slower_case_blocks_past);
  ASSERT_EQ(policy.acceptances.size(), 1U);
  EXPECT_EQ(policy.acceptances[0].selector.line, 12);
  EXPECT_EQ(policy.acceptances[0].up_to, 0.08);
  EXPECT_EQ(policy.acceptances[0].reason, "traded for accuracy");
}

TEST(PolicyFile, MayBeSavedOrSpeltInAnyOrdinaryWay) {
  for (const auto* text : {"\xEF\xBB\xBF[thresholds]\r\n\r\nfirst-run = \"30%\"\r\n",
                           "[Thresholds]\n\tFirst_Run='30 %'", "thresholds.first-run = 30.0\n"}) {
    EXPECT_EQ(parse(text).thresholds[Kind::first_run], 0.3) << text;
  }
  EXPECT_EQ(parse("[accept]\nkind = 'size'\nreason = 'AMX'").acceptances.size(), 1U);
}

TEST(PolicyFile, AMisspeltWordGetsItsLineAndTheNearestValidOne) {
  EXPECT_THAT(refusal("[thresholds]\n\nworklaod = 3"),
              StartsWith("upgate.toml, line 3: unknown key 'worklaod'. Did you mean 'workload'?"));
  EXPECT_THAT(refusal("\n[treshold]"), AllOf(HasSubstr("line 2"), HasSubstr("mean 'thresholds'")));
  EXPECT_THAT(refusal("[[accept]]\nkind = 'crashed'"), HasSubstr("mean 'crash'"));
}

TEST(PolicyFile, WhatIsAmbiguousOrIncompleteIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"thresholds.case = 0.05", "may be a ratio or a percentage"},
           {"thresholds.case = 5%", "need straight quotes"},
           {"thresholds.case = '0%'", "expected a percentage"},
           {"thresholds.case = nan", "expected a percentage"},
           {"thresholds = 5", "expected a [table]"},
           {"[thresholds]\nfirst-run = 9\nfirst_run = 8", "given twice"},
           {"block.crash = 'no'", "true or false"},
           {"[[override]]\nthreshold = 9", "a 'workload' or a 'case'"},
           {"[[override]]\ncase = 'softmax'\nthreshold = 9", "a whole case, or a pattern"},
           {"[[accept]]\nworkload = 'bert'", "needs a 'reason'"},
           {"[[accept]]\nreason = 'all of it'", "needs a 'workload'"},
           {std::string(5000, 'a') + " = 1", "at most 4096 bytes"}}) {
    EXPECT_THAT(refusal(text), AllOf(StartsWith("upgate.toml, line "), HasSubstr(cause)));
  }
}

TEST(PolicyFile, TheKindsOfFindingGiveItsKeysAndDefaults) {
  using enum core::Kind;
  const auto policy = parse("");
  EXPECT_THAT(policy.blocking, ElementsAre(build, crash, wrong_result, timeout, unsupported));
  EXPECT_EQ(policy.thresholds[memory], 0.1);
  EXPECT_EQ(policy.thresholds[creation_time], 0.5);
  EXPECT_THAT(
      refusal("thresholds.api = 5"),
      HasSubstr(
          "Valid here: case, workload, creation-time, first-run, instructions, memory, size."));
}

}  // namespace
}  // namespace upgate::test
