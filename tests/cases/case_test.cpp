#include "cases/case.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "core/protocol/worker.hpp"
#include "tests/cases/pasted_cases.hpp"
#include "tests/support/common.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using cases::Dims;
using cases::parse_case;
namespace protocol = core::protocol;

std::string wire(const cases::Problem& problem) {
  return protocol::encode(protocol::Prepare{.problem = problem});
}

TEST(Case, ConvolutionWorksOutWhatBenchdnnLeavesOut) {
  const auto problem = parse_case("--conv ic3ih224oc64oh112kh7sh2ph3").problem;
  EXPECT_EQ(problem.sources[0].dims, (Dims{2, 3, 224, 224}));
  EXPECT_EQ(problem.weights.dims, (Dims{64, 3, 7, 7}));
  EXPECT_EQ(problem.bias.dims, Dims{64});
  EXPECT_EQ(problem.window.pad_before, (Dims{3, 3}));
  EXPECT_EQ(problem.window.pad_after, (Dims{2, 2}));
  EXPECT_EQ(multiply_adds(problem), 2.0 * 64 * 112 * 112 * 3 * 7 * 7);
}

TEST(Case, GroupsDilationAndOneDimension) {
  const auto problem = parse_case("--conv --dir=FWD_I g4mb1ic8iw20oc12kw3dw1").problem;
  EXPECT_EQ(problem.weights.dims, (Dims{4, 3, 2, 3}));
  EXPECT_EQ(problem.destination.dims, (Dims{1, 12, 16}));
  EXPECT_FALSE(problem.bias.present());
  EXPECT_EQ(problem.reduction_length(), 6);
}

TEST(Case, MatmulBroadcastsBatchesAndMasksOperands) {
  const auto problem =
      parse_case("--matmul --attr-post-ops=add:f32:12 2x16x49x32:1x16x32x7").problem;
  EXPECT_EQ(problem.destination.dims, (Dims{2, 16, 49, 7}));
  EXPECT_EQ(problem.post_ops[0].operand.dims, (Dims{1, 1, 49, 7}));
}

TEST(Case, TagsWithAnXAreSpelledOut) {
  EXPECT_EQ(parse_case("--eltwise --tag=axb 1x2x3x4x5").problem.sources[0].tag, "acdeb");
  EXPECT_EQ(parse_case("--eltwise --tag=aBx16b 1x2x3x4").problem.sources[0].tag, "aBcd16b");
  EXPECT_EQ(parse_case("--eltwise 7").problem.sources[0].tag, "a");
}

TEST(Case, ShortestLinesAreTheirOwnId) {
  for (const auto* line : {
           "--matmul 128x768:768x768",
           "--matmul --stag=abcd --wtag=abcd --dtag=abcd 2x1x160x20:1x1x20x40",
           "--matmul --stag=abcd --wtag=abcd --strides=::2048x512x32x1 2x2x16x32:2x2x32x32",
           "--reorder --strides=4x1:4x1 2x2",
           "--conv --dir=FWD_I --stag=axb --dtag=axb mb1ic4ih256oc8oh128kh1sh2ph0",
           "--binary --sdt=s8:s8 --ddt=s8 --alg=mul 4x8:1x8",
           "--sum --sdt=f32:f32:bf16 --scales=1:2:0.5 4x8",
           "--bnorm --dir=FWD_I --flags=GCHR mb1ic8ih4eps0.001",
           "--deconv --dir=FWD_D mb1ic64iw32oc1ow2240kw256sw64pw0",
           "--conv --dir=BWD_W --stag=axb --dtag=axb mb1ic4ih256oc8oh128kh1sh2ph0",
           "--lrn --alg=WITHIN mb1ic8ih4ls3alpha0.5k2",
           "--resampling --alg=linear mb1ic8ih4iw3oh8ow9",
           "--reorder --ddt=u8 --attr-scales=dst:per_dim_1 --attr-zero-points=dst:common:9 2x3",
       }) {
    EXPECT_EQ(parse_case(line).id, line);
  }
}

TEST(Case, OneProblemHasOneIdHoweverItIsTyped) {
  for (const auto* line : {
           "--conv --dt=bf16:bf16:bf16 --attr-post-ops=sum:1+eltwise_relu:0:0 "
           "mb1_ic8oc8_ih5oh5kh3sh1dh0ph1_iw5ow5kw3sw1dw0pw1",
           "./benchdnn --mode=P -v1 --engine=cpu --conv --attr-post-ops='sum+relu' --dt=bf16 "
           "mb1ic8ih5oc8kh3ph1n\"net:conv1\"",
           "  --CONV\t--DT=BF16 --dir=fwd_b --alg=convolution_direct --attr-post-ops=SUM+RELU "
           "--mb=1 ic8ih5oc8oh5kh3\r\n",
       }) {
    EXPECT_EQ(parse_case(line).id,
              "--conv --dt=bf16 --attr-post-ops=sum+relu mb1ic8ih5oc8oh5kh3ph1");
  }
}

TEST(Case, APastedLineMeansWhatBenchdnnRan) {
  for (const auto& [pasted, id] : pasted_cases) {
    EXPECT_EQ(parse_case(pasted).id, id) << pasted;
    EXPECT_EQ(wire(parse_case(pasted).problem), wire(parse_case(id).problem)) << pasted;
  }
  // In a file, the first is a comment and the second's option is for later problems.
  EXPECT_EQ(parse_case("# ./benchdnn --sum 7 # twice").id, "--sum 7");
  EXPECT_EQ(parse_case("2x3:3x4 --matmul --dt=bf16").id, "--matmul --dt=bf16 2x3:3x4");
}

TEST(Case, LayoutsThatALineNamesReachTheProblem) {
  EXPECT_EQ(parse_case("--pool --dtag=axb ic3ih4kh2").problem.destination.tag, "acdb");
  EXPECT_EQ(parse_case("--resampling --dtag=axb ic3ih4oh8").problem.destination.tag, "acdb");
  EXPECT_EQ(parse_case("--rnn --tag=ntc:any:tnc sic4").problem.sources[0].tag, "bac");
  EXPECT_EQ(parse_case("--reorder --strides=0x1: 1x2").problem.sources[0].strides, (Dims{0, 1}));
}

TEST(Case, AnIdParsesToTheSameProblem) {
  EXPECT_TRUE(rc::check([] {
    const auto size = [](int low, int high) { return *rc::gen::inRange(low, high); };
    auto line = fmt::format("--conv --attr-post-ops=linear:{}+sum mb1ic4oc6",
                            *rc::gen::element(0.1F, 1e20F, -3.F));
    for (const char axis : *rc::gen::element<std::string>("w", "h", "hw", "d", "dhw")) {
      line += fmt::format("i{0}{1}k{0}{2}s{0}{3}p{0}{4}d{0}{5}", axis, size(8, 10), size(1, 4),
                          size(1, 3), size(0, 2), size(0, 2));
    }
    const auto first = parse_case(line);
    const auto second = parse_case(first.id);
    RC_ASSERT(second.id == first.id);
    RC_ASSERT(wire(second.problem) == wire(first.problem));
  }));
}

TEST(Case, MistakesNameTheCauseOrTheChoices) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "names no primitive"},
           {"--zeropad 1x1", "binary, bnorm, brgemm, concat"},
           {"--conv", "no shape"},
           {"--conv --dir=BWD_DW ic1ih4oc1kh1", "FWD_B, FWD_D, FWD_I, BWD_D"},
           {"--conv --dir=BWD_D --attr-post-ops=relu ic1ih4oc1kh1", "takes no --attr-post-ops"},
           {"--conv --attr-post-ops=dw:k3 ic1ih4oc1kh1", "such as k3s1p1"},
           {"--deconv ic1ih1oc1kh1ph2", "oh would be -3"},
           {"--rnn l2sic4slc5", "need slc to be dic"},
           {"--rnn --with-projection=true sic4", "only VANILLA_LSTM"},
           {"--concat 2x3:3x3", "only along the axis"},
           {"--concat --attr-scales=dst:common:2 2x3:2x4", "msrc0, msrc1"},
           {"--shuffle --group=4 2x6", "must divide"},
           {"--gnorm g4ic6", "divides ic"},
           {"--reduction 2x3:2x2", "do not broadcast"},
           {"--eltwise --attr-zero-points=src:common:1 4", "no zero points"},
           {"--conv --dt=f128 ic1ih4oc1kh1", "f32, bf16"},
           {"--conv --dt=f32,bf16 ic1ih4oc1kh1", "several values"},
           {"--conv --tag=abx ic1ih4oc1kh1", "--stag"},
           {"--conv ic1ih4kh1", "lacks oc"},
           {"--conv ic1ih4oc1kh9", "kh exceeds"},
           {"--conv ic1ih4oc1kh1sh0", "not a number from 1"},
           {"--conv g3ic4ih4oc3kh1", "g must divide"},
           {"--conv ic1zz4", "from 'zz4' on"},
           {"--matmul 2x3:4x5", "MxK:KxN"},
           {"--matmul 2x2x3:3x3x5", "do not broadcast"},
           {"--matmul --stag=abc 2x3:3x5", "'ab' would"},
           {"--matmul --attr-scales=src:common:0 2x3:3x5", "above 0"},
           {"--matmul --attr-post-ops=relu:nan 2x3:3x5", "needs a number"},
           {"--softmax --axis=2 4x4", "from 0 to 1"},
           {"--eltwise 2000000000x2000000000x2000000000", "2^48"},
           {"--eltwise 4 5", "two problems"},
           {"benchdnn --sum 4; benchdnn --eltwise 4", "two primitives"},
           {"--eltwise --dt=f32, bf16 4", "several values"},
           {"benchdnn --eltwise --dt bf16 4", "needs '=' and a value"},
           {"benchdnn --engine=gpu --reset --sum 4", "nothing on a GPU"},
           {"--conv --batch=shapes", "as a workload"},
           {"ONEDNN_DEFAULT_FPMATH_MODE=BF8 benchdnn --ip ic2oc3", "the fpmath mode 'bf8'"},
           {"--matmul --attr-zero-points=src:2 2x3:3x5", "a value or a mask"},
           {"--matmul --attr-post-ops=sum:1:0:s8 2x3:3x5", "own type"},
           {"--matmul --cfg=f32 --dt=bf16 2x3:3x5", "older form of --dt"},
           {"--matmul --strides=0x1:: 2x3:3x5", "only on an axis of size 1"},
           {"--rnn --tag=tnc:ldio:tnc sic4", "abcde, ldigo"},
           {std::string(5000, 'x'), "at most 4096"},
       }) {
    EXPECT_THAT(error_of<util::InputError>([typed = line] { return parse_case(typed); }),
                HasSubstr(message))
        << line;
  }
}

TEST(Case, ADamagedLineIsRefusedOrHasAnIdThatMeansTheSame) {
  EXPECT_TRUE(rc::check([] {
    for (std::string line :
         {"--conv --attr-scales=wei:per_oc --attr-post-ops=add:f32:2+sum g2ic4ih5oc4kh3",
          "--matmul --bia_dt=f32 --strides=3x1::5x1 2x3:3x5",
          "--rnn --alg=VANILLA_LSTM --with-projection=true l2t3sic4dhc5dic4",
          "--conv --attr-post-ops=relu+dw:k3s2p1:f32 ic4ih5oc4kh1",
          "--concat --axis=0 --stag=ab:ba 2x3:4x3", "--lrn ic4ih2ls3beta0.5",
          "--shuffle --axis=1 --group=2 2x4", "--sum --sdt=f32:s8 --scales=1:2 4x4"}) {
      line.replace(*rc::gen::inRange<std::size_t>(0, line.size()), *rc::gen::inRange(0, 4),
                   *rc::gen::element<std::string>("", ":", "x", "0", "-", "+", " ", "=", "n",
                                                  "99999999999"));
      std::string id;
      if (!error_of<util::InputError>([&] { return id = parse_case(line).id; }).empty()) continue;
      RC_ASSERT(wire(parse_case(id).problem) == wire(parse_case(line).problem));
    }
  }));
}

TEST(CaseLines, AMatmulsPostOpsHaveBenchdnnsChannels) {
  const auto operand = [](const std::string& post_op) {
    return cases::parse_case("--matmul --attr-post-ops=" + post_op + " 2x3x4:2x4x5")
        .problem.post_ops.at(0)
        .operand.dims;
  };
  EXPECT_THAT(operand("add:f32:per_oc"), ElementsAre(1, 3, 1));
  EXPECT_THAT(operand("add:f32:per_dim_1"), ElementsAre(1, 3, 1));
  EXPECT_THAT(operand("prelu:per_oc"), ElementsAre(1, 1, 5));
}

}  // namespace
}  // namespace upgate::test
