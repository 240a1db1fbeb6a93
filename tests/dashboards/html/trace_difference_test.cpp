#include "dashboards/html/trace_difference.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Traces, TheWordsThatDifferAreMarkedAndAnotherReleasesSignsAreNot) {
  const auto marked = [](const std::vector<dashboards::Piece>& pieces) {
    std::string text;
    for (const auto& piece : pieces) text += piece.differs ? "[" + piece.text + "]" : piece.text;
    return text;
  };
  const auto pieces = dashboards::difference_of(
      {"exec,brg:avx2,src_f32:ab,,8x8", "v1,exec,ref:any,src:f32:ba,8x8,"});
  EXPECT_EQ(marked(pieces.baseline), "exec,[brg:avx2],src_f32:[ab],,8x8");
  EXPECT_EQ(marked(pieces.candidate), "[v1],exec,[ref:any],src:f32:[ba],8x8,");
}

}  // namespace
}  // namespace upgate::test
