// Tests the reference and the check without oneDNN. tests/cli compares them with real releases.
#include <cstring>

#include "cases/case.hpp"
#include "kernels/reference/check.hpp"
#include "kernels/reference/functions.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using cases::Dims;
using core::protocol::Outcome;
using kernels::admits;
using kernels::element_of;
using kernels::Estimate;

struct Reference {
  explicit Reference(const std::string& line) : problem(cases::parse_case(line).problem) {}
  [[nodiscard]] Estimate at(const std::string& name, const Dims& index) const {
    return expectations.at(name).formula(index);
  }

  cases::Problem problem;
  kernels::Inputs inputs{problem};
  kernels::Expectations expectations = kernels::expectations_of(problem, inputs);
};

TEST(Reference, AQuantisedProductIsWhatOneDnn3Defines) {
  const Reference matmul(
      "--matmul --dt=u8:s8:f32 --bia_dt=f32 "
      "--attr-scales=src:common:0.5+wei:common:0.25+dst:common:4 "
      "--attr-zero-points=src:common:3+dst:common:7 --attr-post-ops=sum:2+square 2x2:2x2");
  const auto& in = matmul.inputs;
  const double sum = (in["src"][2] - 3) * in["weights"][0] + (in["src"][3] - 3) * in["weights"][2];
  EXPECT_EQ(matmul.at("dst", {1, 0}).value,
            std::pow(sum / 8 + in["bias"][0] + 2 * in["dst"][2], 2) / 4 + 7);
}

TEST(Reference, EachGroupOfWeightsHasItsOwnScaleAndZeroPoint) {
  const Reference matmul(
      "--matmul --dt=bf16:u4:f32 --attr-fpmath=bf16:true --attr-scales=wei:per_ocic:bf16:2x1 "
      "--attr-zero-points=wei:per_ocic:u8:4x1 1x8:8x3");
  const auto& in = matmul.inputs;
  double sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += in["src"][k] * (in["weights"][k * 3 + 2] - in["zero_points:weights"][k / 4 * 3 + 2]) *
           in["scales:weights"][k / 2 * 3 + 2];
  EXPECT_EQ(matmul.at("dst", {0, 2}).value, sum);
}

TEST(Reference, EachGroupOfRowsHasItsOwnWeightsAndBias) {
  const Reference matmul("--matmul --dt=bf16 --bia_dt=f32 --grouped=0:3:1+0+2 3x1:3x1x2");
  const auto& in = matmul.inputs;
  EXPECT_EQ(matmul.at("dst", {1, 1}).value, in["src"][1] * in["weights"][5] + in["bias"][5]);
  EXPECT_THAT((std::array{in["offsets"][0], in["offsets"][1], in["offsets"][2]}),
              ElementsAre(1, 1, 3));
}

TEST(Reference, AttentionSeesOnlyEarlierKeysOfItsOwnGroup) {
  const Reference attention("--sdpa --mask=causal_top_left 1x4x2x1:1x2x1x3:1x2x3x1");
  const auto& in = attention.inputs;
  EXPECT_NEAR(attention.at("dst", {0, 3, 0, 0}).value, in["src1"][3], 1e-12);
  const double query = in["src"][7] * in["scale"][0];
  const double first = std::exp(query * in["weights"][3]);
  const double second = std::exp(query * in["weights"][4]);
  EXPECT_NEAR(attention.at("dst", {0, 3, 1, 0}).value,
              (first * in["src1"][3] + second * in["src1"][4]) / (first + second), 1e-12);
}

TEST(Reference, BothEndsOfAWideRangeMayBeRounded) {
  const auto kink = kernels::between(-0.9993, 1) * kernels::Estimate{0.7543};
  EXPECT_TRUE(kernels::admits(kink, kernels::element_of("f32"), -0.9993 * 0.7543 * (1 + 0x1p-24)));
}

TEST(Reference, AWideRangeHoldsTheDipOfACurve) {
  const auto gelu = kernels::eltwise_function("eltwise_gelu_erf", 0, 0);
  EXPECT_TRUE(kernels::admits(gelu({-2.5, 2.5}), kernels::element_of("f32"), gelu({-0.75}).value));
}

TEST(Reference, WhatIsUndefinedOrOverflowsStaysUndefined) {
  const auto curve = [](const char* name) { return kernels::eltwise_function(name, 0, 0); };
  const std::string type = "f32";
  const auto& f32 = kernels::element_of(type);
  EXPECT_TRUE(kernels::admits(curve("eltwise_tanh")({0, INFINITY}), f32, NAN));
  EXPECT_TRUE(kernels::admits(curve("eltwise_exp")({100}) * kernels::Estimate{0}, f32, NAN));
  EXPECT_FALSE(kernels::admits(curve("eltwise_exp")({80}) * kernels::Estimate{0}, f32, NAN));
}

TEST(Reference, AScaleForASourceThatASumLacksIsLeftToTheLibraryToRefuse) {
  EXPECT_TRUE(Reference("--sum --attr-scales=src:common:2 2x3").inputs.has("scales:src"));
}

// For a linear map, <gradient of dst, dst> = <gradient of src, src>, and the same with the weights.
TEST(Reference, BackwardPassesAreTheTransposesOfTheirForwardPasses) {
  const auto product = [](const Reference& reference, const std::string& output,
                          const kernels::Input& input) {
    double sum = 0;
    kernels::along(input.dims(), input.dims(), kernels::all_axes, [&](const Dims& index) {
      sum += reference.at(output, index).value * input(index);
    });
    return sum;
  };
  for (const std::string line :
       {"--conv g2mb2ic4ih7oc6kh3sh2ph1dh1", "--deconv mb1ic3iw5oc2kw4sw3pw1", "--ip mb3ic2ih2oc5",
        "--pool --alg=avg_np mb1ic2ih5kh3sh2ph1", "--resampling --alg=linear mb1ic2ih3oh7",
        "--shuffle --group=2 2x6x3"}) {
    const Reference data(line + " --dir=BWD_D");
    const double forward =
        product(Reference(line + " --dir=FWD_D"), "dst", data.inputs["diff_dst"]);
    EXPECT_NE(forward, 0) << line;
    EXPECT_NEAR(product(data, "diff_src", data.inputs["src"]), forward, 1e-9) << line;
    if (!data.problem.weights.present()) continue;
    EXPECT_NEAR(product(Reference(line + " --dir=BWD_W"), "diff_weights", data.inputs["weights"]),
                forward, 1e-9)
        << line;
  }
}

TEST(Tolerance, GrowsWithTheReductionButStaysBelowOneMissingTerm) {
  const auto error = [](int length) {
    return Reference("--matmul 1x" + std::to_string(length) + ":" + std::to_string(length) + "x1")
        .at("dst", {0, 0})
        .error;
  };
  EXPECT_GT(error(4096), 10 * error(16));
  EXPECT_LT(error(4096), 2 * kernels::shrinkage(4096) / 64) << "the smallest product";
}

TEST(Tolerance, IsOneStepOfTheType) {
  EXPECT_TRUE(admits({1}, element_of("bf16"), 1.007));
  EXPECT_FALSE(admits({1}, element_of("bf16"), 1.01));
  EXPECT_FALSE(admits({1}, element_of("f16"), 1.002));
  EXPECT_FALSE(admits({1}, element_of("f32"), 1.000001));
  EXPECT_FALSE(admits({1}, element_of("f32"), NAN));
  EXPECT_TRUE(admits({7e4}, element_of("f16"), INFINITY));
}

TEST(Tolerance, LetsIntegersSaturateAndTiesGoEitherWayAndNothingElse) {
  const std::string type = "s8";
  const auto& s8 = element_of(type);
  EXPECT_TRUE(admits({300}, s8, 127));
  EXPECT_FALSE(admits({300}, s8, 44));
  EXPECT_TRUE(admits({2.5, 1e-6}, s8, 2) && admits({2.5, 1e-6}, s8, 3));
  EXPECT_FALSE(admits({2.7, 1e-6}, s8, 2));
}

TEST(Values, AreExactInTheirTypes) {
  for (const auto& row : cases::data_type_table) {
    const std::string type(row.name);
    if (type == "e8m0") continue;  // only scales have it
    const auto& element = element_of(type);
    for (const auto& pattern :
         {kernels::data_pattern(type, "a"), kernels::wide_pattern(type, "a"),
          kernels::positive_pattern(type, "a"), kernels::weights_pattern(type, "a", 1 << 20)}) {
      std::vector<std::byte> stored(element.bytes_of(std::ssize(pattern)));
      kernels::fill_dense(pattern, element, stored);
      for (std::int64_t offset = 0; const float value : pattern)
        ASSERT_EQ(element.read(stored.data(), offset++), value) << type;
    }
  }
}

// The codes are those of the OCP's specifications of 8-bit floats and microscaling formats.
TEST(Values, HaveTheCodesOfTheirStandards) {
  const std::vector<std::tuple<std::string, unsigned, double>> known{{"f8_e4m3", 0x7e, 448},
                                                                     {"f8_e4m3", 0x01, 0x1p-9},
                                                                     {"f8_e4m3", 0xb8, -1},
                                                                     {"f8_e5m2", 0x7b, 57344},
                                                                     {"f8_e5m2", 0xfc, -INFINITY},
                                                                     {"f4_e2m1", 0x7, 6},
                                                                     {"f4_e2m1", 0x9, -0.5},
                                                                     {"f4_e3m0", 0x7, 16},
                                                                     {"e8m0", 0x7f, 1},
                                                                     {"s4", 0x8, -8},
                                                                     {"u4", 0xf, 15},
                                                                     {"bf16", 0x3fc0, 1.5},
                                                                     {"f16", 0x7bff, 65504},
                                                                     {"f16", 0x0001, 0x1p-24}};
  for (const auto& [type, code, value] : known) {
    EXPECT_EQ(element_of(type).decode(code), value) << type;
    EXPECT_EQ(element_of(type).encode(static_cast<float>(value)), code) << type;
  }
  EXPECT_TRUE(std::isnan(element_of("f8_e4m3").decode(0x7f)));
  EXPECT_EQ(element_of("f4_e2m1").nearest(5), 4) << "a tie goes to the even code";
  EXPECT_EQ(element_of("f4_e2m1").nearest(100), 6);
}

TEST(Values, InF32NeedTheirWholeMantissaUnlessTheCaseLetsTheLibraryRound) {
  const auto count_inexact = [](const std::string& line) {
    const Reference reference(line);
    int count = 0;
    for (std::int64_t i = 0; i < 100; ++i) {
      const auto value = static_cast<float>(reference.inputs["src"][i]);
      count += element_of("f16").nearest(value) == value ? 0 : 1;
    }
    return count;
  };
  EXPECT_GT(count_inexact("--matmul 10x10:10x10"), 50);
  EXPECT_EQ(count_inexact("--matmul --attr-fpmath=bf16 10x10:10x10"), 0);
}

TEST(Values, ThatAreLargeOrMaskedShowASoftmaxThatOverflowsOrLeaks) {
  const Reference large("--softmax --data=large 1x64");
  const Reference masked("--softmax --data=masked 1x64");
  int overflowing = 0;
  int hidden = 0;
  for (std::int64_t i = 0; i < 64; ++i) {
    overflowing += large.inputs["src"][i] > 89 ? 1 : 0;
    EXPECT_FALSE(admits(large.at("dst", {0, i}), element_of("f32"), NAN));
    const bool is_hidden = std::isinf(masked.inputs["src"][i]);
    hidden += is_hidden ? 1 : 0;
    EXPECT_EQ(admits(masked.at("dst", {0, i}), element_of("f32"), 0), is_hidden);
  }
  EXPECT_GT(overflowing, 10);
  EXPECT_GT(hidden, 10);
}

TEST(Tolerance, IsAsWideAsUpstreamsForAclsSoftmaxAndForNoOther) {
  const auto admits_a_step = [](const std::string& implementation) {
    Reference softmax("--softmax --sdt=f16 --ddt=f16 1x64");
    kernels::allow_for(implementation, softmax.problem, softmax.expectations);
    const auto expected = softmax.at("dst", {0, 0});
    return admits(expected, element_of("f16"), expected.value + 0x1p-10);
  };
  EXPECT_TRUE(admits_a_step("acl"));
  EXPECT_FALSE(admits_a_step("jit:uni"));
}

// A copy of 2x3 floats, whose rows are 8 apart and whose channels are padded to 4.
class CheckedCopy : public testing::Test {
 protected:
  CheckedCopy() {
    auto source = operand;
    source.pattern = kernels::forward_operands(copy.problem).list[0].pattern;
    kernels::fill(source, addressing, std::as_writable_bytes(std::span(memory)));
  }

  Outcome checked() {
    const kernels::Output output{operand, addressing, std::as_bytes(std::span(memory))};
    Outcome outcome;
    kernels::check_values(output, copy.expectations.at("dst"), outcome);
    kernels::check_surroundings(output, outcome);
    return outcome;
  }

  Reference copy{"--reorder 2x3"};
  kernels::Operand operand{.name = "dst", .tensor = copy.problem.destination, .written = true};
  kernels::Addressing addressing{{2, 3}, {2, 4}, {8, 4}, {{1, 4}}};
  std::array<float, 16> memory{};
};

TEST_F(CheckedCopy, IsRightAsFilled) {
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::none);
}

TEST_F(CheckedCopy, NamesAWrongElementByItsIndex) {
  memory[9] += 1;
  EXPECT_THAT(checked().detail, StartsWith("1 of 6 elements are wrong: dst[1][1] is "));
}

TEST_F(CheckedCopy, TellsAnUnwrittenElementFromAWrongOne) {
  std::memset(&memory[2], 0xff, sizeof(float));
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::unwritten);
}

TEST_F(CheckedCopy, FindsAWriteToThePaddingOrBetweenTheRows) {
  memory[11] = 1;
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::padding);
  memory[5] = 0;
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::overrun);
}

TEST_F(CheckedCopy, SamplesWhatIsCostlyWithItsLastElementAndSaysWhatItSkips) {
  memory[10] += 1;
  copy.expectations.at("dst").cost = 1e8;
  EXPECT_EQ(checked().coverage, Outcome::sampled);
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::value);
  EXPECT_THAT(checked().index, ElementsAre(1, 2));
  copy.expectations.at("dst").cost = INFINITY;
  EXPECT_EQ(checked().coverage, Outcome::none);
  EXPECT_EQ(checked().symptom, core::protocol::SymptomKind::none);
}

}  // namespace
}  // namespace upgate::test
