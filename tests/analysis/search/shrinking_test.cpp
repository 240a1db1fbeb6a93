#include "analysis/search/shrinking.hpp"

#include <algorithm>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

std::string shrunk(const char* line, const std::function<bool(const cases::Problem&)>& fails) {
  return analysis::shrink(cases::parse_case(line), [&](auto& each) { return fails(each.problem); })
      .id;
}

TEST(Shrinking, KeepsWhatTheFailureNeedsAndNothingElse) {
  EXPECT_EQ(
      shrunk("--matmul --dt=bf16 --stag=abdc --attr-post-ops=sum+relu+tanh 2x3x160x20:2x3x20x40",
             [](auto& problem) {
               const auto& dims = problem.destination.dims;
               return dims[dims.size() - 2] > 128 &&
                      std::ranges::count(problem.post_ops, "eltwise_relu",
                                         &cases::PostOp::algorithm) > 0;
             }),
      "--matmul --attr-post-ops=relu 129x1:1x1");
  EXPECT_EQ(shrunk("--conv --dir=BWD_W g2mb8ic64ih56oc128kh3sh2ph1",
                   [](auto& problem) {
                     return problem.backward() && problem.window.strides.back() == 2 &&
                            problem.channels % 16 == 0;
                   }),
            "--conv --dir=BWD_W mb1ic1ih1oc16oh1kh1sh2ph0");
  EXPECT_EQ(shrunk("--reorder --strides=64x1:64x1 9x31", [](auto&) { return true; }),
            "--reorder 1");
  EXPECT_EQ(shrunk("--eltwise --tag=aBx8b 2x9x3x3",
                   [](auto& problem) { return problem.sources[0].tag.ends_with("8b"); }),
            "--eltwise --tag=aBx8b 1x1x1");
  EXPECT_EQ(shrunk("--eltwise 7x9", [](auto&) { return false; }), "--eltwise 7x9");
}

}  // namespace
}  // namespace upgate::test
