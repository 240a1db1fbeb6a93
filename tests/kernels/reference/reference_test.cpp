// Tests the reference and the check without oneDNN. tests/cli compares them with real releases.
#include <cstring>

#include "cases/case.hpp"
#include "kernels/reference/check.hpp"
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
  const auto& s8 = element_of("s8");
  EXPECT_TRUE(admits({300}, s8, 127));
  EXPECT_FALSE(admits({300}, s8, 44));
  EXPECT_TRUE(admits({2.5, 1e-6}, s8, 2) && admits({2.5, 1e-6}, s8, 3));
  EXPECT_FALSE(admits({2.7, 1e-6}, s8, 2));
}

TEST(Values, AreExactInTheirTypes) {
  for (const auto& row : cases::data_type_table) {
    const std::string type(row.name);
    const auto& element = element_of(type);
    for (const auto& pattern :
         {kernels::data_pattern(type, "a"), kernels::wide_pattern(type, "a"),
          kernels::positive_pattern(type, "a"), kernels::weights_pattern(type, "a", 1 << 20)}) {
      std::array<std::byte, 4> stored{};
      for (const float value : pattern) {
        element.write(stored.data(), value);
        ASSERT_EQ(element.read(stored.data()), value) << type;
      }
    }
  }
}

// A copy of 2x3 floats, whose rows are 8 apart and whose channels are padded to 4.
class CheckedCopy : public testing::Test {
 protected:
  CheckedCopy() {
    auto source = operand;
    source.pattern = kernels::wide_pattern("f32", "src");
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
