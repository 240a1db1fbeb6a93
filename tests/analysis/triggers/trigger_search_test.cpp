#include "analysis/triggers/trigger_search.hpp"

#include "tests/support/common.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using analysis::Trial;
using Fault = std::function<bool(const cases::Problem&)>;

std::optional<core::Trigger> trigger_of(const std::string& line, const Fault& has_fault) {
  return analysis::find_trigger(
      cases::parse_case(line), analysis::Limits::exact, [&](const cases::Case& tried) {
        const bool shows = has_fault(tried.problem);
        return Trial{shows ? Trial::Answer::shows : Trial::Answer::absent, shows,
                     tried.problem.sources[0].type == "f32" ? "jit" : "jit_int8"};
      });
}

std::string trigger_text(const std::string& line, const Fault& has_fault) {
  return trigger_of(line, has_fault).value_or(core::Trigger{"none"}).text();
}

bool is_long_sum(const cases::Problem& problem) {
  return problem.destination.dims.rbegin()[1] == 1 && problem.reduction_length() > 700 &&
         util::has(problem.post_ops, "sum", &cases::PostOp::algorithm);
}

TEST(Triggers, AnyStartLeadsToTheSameTriggerAndSmallestCase) {
  for (const auto* line :
       {"--matmul --stag=ab --wtag=ba --dtag=ab --attr-post-ops=sum 1x4100:4100x128",
        "--matmul --dt=u8:s8:f32 --bia_dt=f32 --attr-post-ops=relu+sum:0.5 3x1x999:1x999x7"}) {
    const auto trigger = trigger_of(line, is_long_sum).value_or(core::Trigger{});
    EXPECT_EQ(trigger.text(), "any matmul with any sum, M = 1 and K ≥ 701") << line;
    EXPECT_EQ(trigger.smallest,
              "--matmul --stag=ab --wtag=abx --dtag=ab --attr-post-ops=sum 1x701:701x1");
  }
}

TEST(Triggers, ABroadcastIsNamedWithItsAxis) {
  EXPECT_EQ(trigger_text("--matmul --stag=abcd --wtag=abcd --dtag=abcd 2x1x160x20:1x1x20x40",
                         [](auto& problem) {
                           return problem.weights.dims.size() == 4 &&
                                  problem.weights.dims[0] < problem.sources[0].dims[0];
                         }),
            "any matmul with first batch broadcast = weights and batch axes = 2");
}

TEST(Triggers, TailsMultiplesAndUpperLimitsAreToldApart) {
  const auto by_channels = [](const char* line, bool (*has_fault)(std::int64_t)) {
    return trigger_text(line, [&](auto& problem) { return has_fault(problem.sources[0].dims[1]); });
  };
  EXPECT_EQ(by_channels("--bnorm mb2ic35ih7", [](auto count) { return count % 8 != 0; }),
            "any bnorm with channels not divisible by 8");
  EXPECT_EQ(by_channels("--bnorm mb2ic96ih7", [](auto count) { return count % 16 == 0; }),
            "any bnorm with channels divisible by 16");
  EXPECT_EQ(by_channels("--bnorm mb2ic9ih7", [](auto count) { return count > 4 && count < 24; }),
            "any bnorm with channels from 5 to 23");
}

TEST(Triggers, AnImplementationStandsForThePlainChoicesThatSelectIt) {
  const auto trigger = trigger_of("--conv mb2ic8ih9oc8kh3sh2ph1", [](auto& problem) {
                         return problem.sources[0].type == "f32" && problem.window.strides[0] > 1;
                       }).value_or(core::Trigger{});
  EXPECT_EQ(trigger.text(), "any conv on jit with stride ≥ 2");
  EXPECT_TRUE(analysis::meets(trigger, cases::parse_case("--conv ic3iw64oc5kw7sw3"), "jit"));
  EXPECT_FALSE(analysis::meets(trigger, cases::parse_case("--conv ic3iw64oc5kw7sw3"), "ref"));
  EXPECT_FALSE(analysis::meets(trigger, cases::parse_case("--conv ic3iw64oc5kw7"), "jit"));
  EXPECT_FALSE(analysis::meets(trigger, cases::parse_case("--deconv ic3iw64oc5kw7sw3"), "jit"));
}

TEST(Triggers, AWidenedTriggerIsMetByTheCaseThatShowedTheFinding) {
  core::Trigger trigger{.primitive = "conv",
                        .conditions = {{.feature = "direction", .values = {"BWD_D"}},
                                       {"activation", {"relu"}, true},
                                       {.feature = "channels", .least = 2, .most = 6},
                                       {.feature = "width", .least = 4, .no_multiple_of = 4},
                                       {.feature = "stride", .least = 2}}};
  const auto shown = cases::parse_case("--conv --dir=FWD_I --attr-post-ops=relu ic9iw64oc5kw7sw3");
  analysis::widen(trigger, shown);
  EXPECT_TRUE(analysis::meets(trigger, shown, ""));
  EXPECT_EQ(trigger.text(),
            "any conv with direction = BWD_D|FWD_I, some channels from 2 to 9, some width ≥ 4 and "
            "stride ≥ 2");
}

TEST(Triggers, AnOptionOutsideTheRangesStaysOnlyIfItMatters) {
  const auto* line = "--softmax --attr-acc-mode=relaxed --callers=3 8x100";
  const auto trigger = trigger_of(line, [](auto& problem) { return problem.callers > 1; });
  EXPECT_EQ(trigger.value_or(core::Trigger{}).text(), "any softmax with --callers = 3");
}

TEST(Triggers, ThereIsNoneIfTheFeaturesLoseTheFault) {
  EXPECT_FALSE(trigger_of("--pool ic8ih9iw9kh3kw3sh1sw2", [](auto& problem) {
    return problem.window.strides.front() != problem.window.strides.back();
  }));
}

}  // namespace
}  // namespace upgate::test
