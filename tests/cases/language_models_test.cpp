// The spellings of quantised language models, and of the calls that have no primitive descriptor.
#include "cases/case.hpp"
#include "cases/direct_calls.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(LanguageModelCases, HaveOneIdHoweverTheyAreSpelled) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"--matmul --attr-scales=wei:3:BF16:4x1 2x8:8x3",
       "--matmul --attr-scales=wei:per_ocic:bf16:4x1 2x8:8x3"},
      {"--matmul --attr-scales=wei:7:f32 2x2x8:2x8x3",
       "--matmul --attr-scales=wei:per_tensor 2x2x8:2x8x3"},
      {"--matmul --attr-scales=wei:0:2+src:1 2x8:8x3",
       "--matmul --attr-scales=src:1:f32+wei:common:2 2x8:8x3"},
      {"--matmul --attr-zero-points=wei:2:u4 2x8:8x3",
       "--matmul --attr-zero-points=wei:per_oc:u4 2x8:8x3"},
      {"--matmul --attr-scales=src:host_scalar:0.5:f32 2x8:8x3",
       "--matmul --attr-scales=src:host_scalar:0.5 2x8:8x3"},
      {"--matmul --runtime_dims_masks=15:14 2x8:8x3", "--matmul --runtime_dims_masks=3:2 2x8:8x3"},
      {"--matmul --dt=f32:s8:f32 --attr-fpmath=STRICT:1 2x8:8x3",
       "--matmul --dt=f32:s8:f32 --attr-fpmath=strict:true 2x8:8x3"},
      {"--matmul --dt=bf16 --attr-fpmath=bf16 --attr-acc-mode=strict 2x8:8x3",
       "--matmul --dt=bf16 2x8:8x3"},
      {"--binary --alg=SELECT 2x3:1x3:2x3", "--binary --alg=select 2x3:1x3"},
      {"--brgemm --ld=8:16: --bs=1 --brgemm-attr=use_uker:1 2x8:8x3",
       "--brgemm --ld=:16: 2x8:8x3"}};
  for (const auto& [typed, id] : pairs) {
    EXPECT_EQ(cases::parse_case(typed).id, id);
    EXPECT_EQ(cases::parse_case(id).id, id);
  }
}

TEST(LanguageModelCases, ALineThatMakesNoSenseNamesItsOption) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--matmul --attr-scales=wei:per_ocic:f32:3x1 2x8:8x3",
       "--attr-scales, a group's size must divide"},
      {"--matmul --attr-scales=wei:per_oc:f32:4x1 2x8:8x3",
       "--attr-scales, a group lies on an axis"},
      {"--matmul --attr-scales=wei:per_oc:s8 2x8:8x3", "--attr-scales, the type 's8'"},
      {"--matmul --attr-scales=wei:4 2x8:8x3", "--attr-scales, wei:4 does not fit"},
      {"--matmul --attr-zero-points=wei:common:16:u4 2x8:8x3",
       "--attr-zero-points, the zero point 16"},
      {"--conv --attr-scales=wei:per_oc:f32:2x1 ic2ih2oc2kh1",
       "--attr-scales, --conv takes no groups"},
      {"--matmul --attr-fpmath=bf16:maybe 2x8:8x3", "--attr-fpmath, the flag 'maybe'"},
      {"--matmul --attr-acc-mode=f64 2x8:8x3", "--attr-acc-mode, the accumulation mode"},
      {"--matmul --runtime_dims_masks=a 2x8:8x3", "--runtime_dims_masks needs"},
      {"--matmul --grouped=0:2:1+2 2x8:2x8x3", "--grouped needs the shapes"},
      {"--matmul --grouped=0:3:1+1 2x8:2x8x3", "--grouped needs 0:COUNT"},
      {"--matmul --data=masked 2x8:8x3", "--data=masked is for"},
      {"--matmul --callers=0 2x8:8x3", "--callers needs a number from 1"},
      {"--gemm --dt=f16 2x8:8x3", "--dt 'f16:f16:f16'"},
      {"--gemm --attr-post-ops=relu 2x8:8x3", "--attr-post-ops=sum:BETA"},
      {"--brgemm --ld=4:: 2x8:8x3", "--ld needs"},
      {"--brgemm --beta=0.5 2x8:8x3", "--beta '0.5'"},
      {"--sdpa 1x3x2x4:1x2x4x5:1x2x5x4", "G divides H"},
      {"--sdpa --mask=causal_bottom_right 1x2x6x4:1x2x4x5:1x2x5x4",
       "--mask=causal_bottom_right needs"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(error_of<util::CaseError>([&] { return cases::parse_case(mistake.first); }),
                HasSubstr(mistake.second));
}

TEST(LanguageModelCases, AStrideIsUnknownOnceItSpansASizeThatComesAtRunTime) {
  constexpr auto unknown = cases::run_time_size;
  const auto problem = cases::parse_case("--matmul --runtime_dims_masks=2:0 5x2x8:5x8x3").problem;
  const auto created = cases::at_creation(problem, "dst", problem.destination);
  EXPECT_THAT(created.dims, ElementsAre(5, unknown, 3));
  EXPECT_THAT(created.strides, ElementsAre(unknown, 3, 1));
  EXPECT_FALSE(cases::at_creation(problem, "weights", problem.weights).present());
}

TEST(LanguageModelCases, AGemmTakesItsArgumentsFromLayoutsAndAttributes) {
  const auto call =
      cases::gemm_call(cases::parse_case("--gemm --wtag=ba --strides=10x1:: "
                                         "--attr-scales=src:common:2 --attr-post-ops=sum:3 2x8:8x3")
                           .problem);
  EXPECT_EQ(std::tuple(call.a.transposition, call.a.leading, call.b.transposition, call.b.leading),
            std::tuple('N', 10, 'T', 8));
  EXPECT_EQ(std::tuple(call.c.leading, call.alpha, call.beta), std::tuple(3, 2, 3));
}

}  // namespace
}  // namespace upgate::test
