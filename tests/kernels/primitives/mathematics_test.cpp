// The real worker on Debian's real libraries: a comparison is fair only if every API era computes
// the same thing.
#include <algorithm>
#include <cmath>

#include "runners/compare/contenders.hpp"
#include "tests/support/debian.hpp"

namespace upgate::test {
namespace {
namespace protocol = core::protocol;
using protocol::Refusal;
using Values = std::vector<float>;

Values read(runners::Launch& launch, const std::string& tensor, int slot = 0) {
  return launch.ask(protocol::Read{slot, tensor}).value_or(protocol::Done{}).values;
}

// The parameters are a Debian suite with oneDNN 2.x, and an ISA, where "" is the CPU's best.
class Mathematics : public WithApt,
                    public testing::WithParamInterface<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    WithApt::SetUp();
    if (IsSkipped()) return;
    const auto& suite = std::get<0>(GetParam());
    const runners::Comparison comparison{
        .specs = {core::parse_spec("debian:" + suite), core::parse_spec("debian:trixie")},
        .isa = isa()};
    contenders_ =
        std::make_unique<runners::Contenders>(comparison, installs::Cache(shared_cache()), quiet_);
    ASSERT_FALSE(contenders_->facts().baseline.fault || contenders_->facts().candidate.fault);
    if (const auto& obstacle = contenders_->obstacle()) GTEST_SKIP() << obstacle->reason;
  }

  [[nodiscard]] const runners::Worker& worker(core::Which which) const {
    return contenders_->workers()[which];
  }

  static const std::string& isa() { return std::get<1>(GetParam()); }

  struct Run {
    Values source, weights, bias, before, after;
    std::optional<core::Failure> failure;
    std::optional<Refusal> refusal;
    protocol::Outcome checked;  // only on AVX2
  };

  [[nodiscard]] Run run(core::Which which, const std::string& line) const {
    runners::Launch launch(worker(which));
    const auto problem = cases::parse_case(line).problem;
    launch.ask(protocol::Prepare{.problem = problem});
    Run run{read(launch, "src"), {}, read(launch, "bias"), read(launch, "dst")};
    // The library cannot reorder int8 weights back out of its own layouts.
    if (line.find("--wtag=ab ") != std::string::npos) run.weights = read(launch, "weights");
    launch.ask(protocol::Time{});
    run.after = read(launch, "dst");
    // The AVX2 kernels are the same on every CPU, and have no known fault in this file's cases.
    if (isa() == "avx2")
      run.checked = launch.ask(protocol::Check{problem}).value_or(protocol::Done{}).outcome;
    launch.finish();
    run.failure = launch.failure();
    run.refusal = launch.refusal();
    return run;
  }

  void expect_agreement(const std::string& line, float tolerance) const {
    SCOPED_TRACE(line);
    const auto older = run(core::Which::baseline, line);
    const auto newer = run(core::Which::candidate, line);
    ASSERT_FALSE(older.failure) << older.failure.value_or(core::Failure{}).detail;
    ASSERT_FALSE(newer.failure) << newer.failure.value_or(core::Failure{}).detail;
    EXPECT_THAT(older.after, testing::Pointwise(testing::FloatNear(tolerance), newer.after));
    // Two eras may also agree on a wrong result.
    for (const auto& checked : {older.checked, newer.checked}) {
      EXPECT_EQ(checked.symptom, core::protocol::SymptomKind::none) << checked.detail;
      EXPECT_EQ(checked.coverage, protocol::Outcome::all);
    }
    EXPECT_GE(std::set(newer.after.begin(), newer.after.end()).size(), 4U)
        << "the output says too little";
  }

 private:
  util::Progress quiet_;
  std::unique_ptr<runners::Contenders> contenders_;
};

TEST_P(Mathematics, FloatPrimitivesAgreeAcrossEras) {
  // These cases only add and multiply, so the eras differ by the order of their sums alone.
  for (const auto* line : {
           "--conv --attr-post-ops=sum:0.5+relu mb2ic19ih7oc21kh3ph1",
           "--conv --stag=axb --dtag=axb --attr-post-ops=add:f32:2 g2mb1ic8iw20oc6kw3sw2dw1",
           "--conv --stag=axb --dtag=axb --attr-post-ops=mul:f32:per_tensor mb1ic16id4oc16kd3pd1",
           "--matmul --wtag=acb --attr-scales=src:common:0.125 3x5x8:3x8x7",
           "--matmul --strides=40x1::20x1 5x33:33x17",
           "--pool mb1ic5ih9kh3sh2ph1",
           "--pool --dtag=axb mb2ic5ih9kh3sh2ph1",
           "--resampling --dtag=axb mb2ic5ih3oh6",
           "--matmul --strides=0x8x1:0x7x1:0x7x1 1x5x8:1x8x7",
           "--sum --sdt=f32:f32:f32 --scales=1:2:-3 3x19",
           "--reorder --dtag=aBx16b 2x19x3x3",
       }) {
    expect_agreement(line, 1e-5F);
  }
  for (const auto* line : {
           "--matmul --bia_dt=f32 --attr-post-ops=gelu_erf 5x33:33x17",
           "--ip --attr-post-ops=tanh mb3ic5ih2oc9",
           "--pool --dir=FWD_I --tag=aBx8b --alg=avg_np mb1ic5ih9kh3sh2ph1",
           "--rnn --activation=TANH --tag=ntc:any:ntc t3mb2sic8",
           "--softmax --alg=SOFTMAX_INF_AS_ZERO 4x19",
           "--softmax --axis=2 2x3x19",
           "--softmax --alg=LOGSOFTMAX --inplace=true 4x19",
           "--lnorm --dir=FWD_I --flags=CH 2x3x19",
           "--lnorm --flags=H 6x19",
           "--bnorm --dir=FWD_I --flags=GCHR mb2ic19ih3",
           "--bnorm --tag=nChw16c --flags=CR mb2ic19ih3",
           "--eltwise --alg=swish --alpha=2 3x19",
           "--eltwise --alg=log 3x19",
           "--binary --alg=div 2x3x19:1x3x1",
       }) {
    expect_agreement(line, 1e-4F);
  }
}

TEST_P(Mathematics, ANegativeSoftReluIsTheLogsigmoidOf2x) {
  if (std::get<0>(GetParam()) == "bullseye") GTEST_SKIP() << "it came with 2.1";
  expect_agreement("--eltwise --alg=soft_relu --alpha=-1 3x19", 1e-4F);
}

// The scales are powers of two, so both eras round the same exact values.
TEST_P(Mathematics, QuantisedPrimitivesAgreeAcrossEras) {
  const std::string scales = " --attr-scales=src:common:0.5+wei:per_oc+dst:common:0.25 ";
  for (const auto& line : {
           "--conv --dt=u8:s8:u8 --attr-post-ops=sum+relu" + scales + "mb1ic16ih6oc32kh3ph1",
           "--conv --dt=s8:s8:s8 --bia-dt=s32" + scales + "g2mb1ic32ih6oc32kh1",
           "--conv --dt=u8:s8:s8 --attr-post-ops=add:f32:per_oc" + scales + "mb1ic16ih6oc32kh1",
           "--ip --dt=u8:s8:s8" + scales + "mb4ic64oc20",
           std::string("--reorder --ddt=s8 --attr-scales=dst:common:0.0625 4x19"),
           std::string(
               "--binary --sdt=s8 --ddt=s8 --attr-scales=src:common:2+src1:common:4 4x19:4x19"),
           std::string("--pool --dir=FWD_I --dt=u8 --tag=axb mb1ic16ih6kh2sh2"),
       }) {
    expect_agreement(line, 0);
  }
  // GELU is approximated, so a value near a tie may round either way.
  expect_agreement("--matmul --dt=s8 --bia_dt=f32 --attr-post-ops=gelu_erf" + scales + "8x64:64x24",
                   1);
}

TEST_P(Mathematics, Bf16PrimitivesAgreeAcrossEras) {
  if (run(core::Which::baseline, "--matmul --dt=bf16 4x4:4x4").refusal == Refusal::unimplemented) {
    ASSERT_NE(isa(), "avx512_core") << "every 2.x has bf16 there";
    GTEST_SKIP() << "oneDNN has no bf16 on this CPU";
  }
  expect_agreement("--conv --dt=bf16 --attr-post-ops=sum+relu mb1ic16ih6oc32kh3ph1", 0.05F);
  expect_agreement("--matmul --dt=bf16:bf16:f32 --bia_dt=f32 8x64:64x24", 0);
}

TEST_P(Mathematics, ScalesMeanWhatOneDnn3SaysOnBothSides) {
  const auto* line =
      "--matmul --dt=u8:s8:f32 --wtag=ab --bia_dt=f32 --attr-post-ops=sum:2+relu "
      "--attr-scales=src:common:0.5+wei:common:0.125+dst:common:4 3x5:5x4";
  const auto given = run(core::Which::candidate, line);
  Values expected(12);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    float sum = 0;
    for (std::size_t k = 0; k < 5; ++k)
      sum += given.source.at(i / 4 * 5 + k) * given.weights.at(k * 4 + i % 4);
    expected[i] =
        std::max(0.5F * 0.125F * sum + given.bias.at(i % 4) + 2 * given.before.at(i), 0.F) / 4;
  }
  EXPECT_GT(std::ranges::max(expected), 0);
  EXPECT_EQ(given.after, expected);
  EXPECT_EQ(run(core::Which::baseline, line).after, expected);
}

TEST_P(Mathematics, APassFeedsEachLayerTheLastOnesOutput) {
  runners::Launch launch(worker(core::Which::baseline));
  launch.ask(protocol::Prepare{
      0, cases::parse_case("--eltwise --alg=linear --alpha=2 --beta=1 16").problem});
  launch.ask(protocol::Chain{1, {{0, {"x"}, "y"}, {0, {"y"}, "z"}}});
  launch.ask(protocol::Time{.slot = 1, .iterations = 3});
  auto expected = read(launch, "src");
  for (auto& value : expected) value = 2 * (2 * value + 1) + 1;
  EXPECT_EQ(expected.size(), 16U);
  EXPECT_EQ(read(launch, "dst", 1), expected);
}

TEST_P(Mathematics, AWorkerKeepsToItsShareOfAContainersMemory) {
  const auto refusal = [&](double container) {
    auto limited = worker(core::Which::candidate);
    limited.memory = container;
    runners::Launch launch(limited);
    launch.ask(protocol::Prepare{0, cases::parse_case("--eltwise 1000x1000").problem});
    return launch.refusal();
  };
  // The case holds 8 MB.
  EXPECT_EQ(refusal(19e6), Refusal::too_large);
  EXPECT_EQ(refusal(21e6), std::nullopt);
}

TEST_P(Mathematics, EachRefusalHasItsKindAndACaseTooLargeIsNotRun) {
  const auto large = run(core::Which::candidate, "--eltwise 1048576x1048576x16");
  EXPECT_EQ(large.failure.value_or(core::Failure{}).status, core::Status::not_run);
  EXPECT_EQ(large.refusal, Refusal::too_large);
  EXPECT_EQ(run(core::Which::baseline, "--gnorm g2mb1ic4ih2").refusal, Refusal::missing);
  EXPECT_EQ(run(core::Which::baseline, "--conv --dt=f16 mb1ic1ih2oc1kh1").refusal,
            Refusal::unimplemented);
}

INSTANTIATE_TEST_SUITE_P(Debian, Mathematics,
                         testing::Combine(testing::Values("bullseye", "bookworm"),
                                          testing::Values("", "avx2", "avx512_core")),
                         [](const auto& chosen) {
                           return std::get<0>(chosen.param) + std::get<1>(chosen.param);
                         });

}  // namespace
}  // namespace upgate::test
