#include <random>

#include "cases/ranges/point.hpp"
#include "core/protocol/worker.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

cases::Point point_of(const std::string& line) { return cases::point_of(cases::parse_case(line)); }

TEST(Ranges, ACaseIsReadAsItsFeatures) {
  const auto product = point_of(
      "--matmul --dt=u8:s8:f32 --stag=acbd --wtag=abdc --strides=::2048x512x32x1 "
      "--attr-post-ops=mul:f32:per_oc+sum 2x3x16x20:1x3x20x32");
  EXPECT_THAT(product.values, testing::IsSupersetOf(std::map<std::string, std::string>{
                                  {"type", "u8"},
                                  {"weights type", "same"},
                                  {"destination type", "f32"},
                                  {"layout", "permuted"},
                                  {"weights layout", "transposed"},
                                  {"destination gap", "outermost"},
                                  {"sum", "sum"},
                                  {"binary post-op", "mul"},
                                  {"post-op mask", "per_oc"},
                                  {"post-op order", "reversed"},
                                  {"batch axes", "2"},
                                  {"first batch broadcast", "weights"},
                                  {"last batch broadcast", "none"},
                                  {"M", "16"},
                                  {"K", "20"},
                                  {"N", "32"}}));
  EXPECT_THAT(point_of("--conv --dir=BWD_W --alg=auto g8mb1ic8ih9oc8kh3sh2ph1").values,
              testing::IsSupersetOf(std::map<std::string, std::string>{{"direction", "BWD_W"},
                                                                       {"depthwise", "yes"},
                                                                       {"channels", "8"},
                                                                       {"width", "5"},
                                                                       {"stride", "2"},
                                                                       {"padding", "same"},
                                                                       {"spatial axes", "2"}}));
}

TEST(Ranges, ACaseComesBackFromItsPoint) {
  for (const auto* line :
       {"--deconv --dir=FWD_D mb1ic64iw32oc1ow2240kw256sw64pw0",
        "--conv --dir=BWD_W --stag=axb --dtag=axb mb1ic4ih256oc8oh128kh1sh2ph0",
        "--matmul --stag=abcd --wtag=abcd --dtag=abcd --attr-acc-mode=relaxed 2x1x160x20:1x1x20x40",
        "--softmax --stag=axb --axis=1 2x8x3x5", "--shuffle --group=3 2x12x5"}) {
    const auto original = cases::parse_case(line);
    const auto again = cases::case_of(cases::point_of(original)).value_or(cases::Case{});
    EXPECT_EQ(core::protocol::encode(core::protocol::Check{again.problem}),
              core::protocol::encode(core::protocol::Check{original.problem}))
        << line;
  }
}

TEST(Ranges, WhatHasNoDefinedResultIsNoCase) {
  for (const auto* line :
       {"--conv --dir=BWD_D --dt=s8 mb1ic2iw5oc1kw1", "--matmul --dt=f32:s4:f32 1x3:3x2",
        "--reorder --attr-zero-points=src:common:100 8"})
    EXPECT_FALSE(cases::case_of(point_of(line))) << line;
}

// A value that is never read back could never be part of a trigger.
TEST(Ranges, EveryChoiceIsReadBackFromSomeCase) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (const auto& ranges : cases::all_ranges()) {
    for (const auto& feature : ranges.features) {
      for (const auto& value : feature.values) {
        bool is_read = false;
        for (int left = 3000; left > 0 && !is_read; --left) {
          cases::Point point(ranges);
          for (const auto& other : ranges.features) {
            if (other.is_number()) {
              point.set(
                  other.name,
                  std::min(other.most, other.least + std::array{1, 2, 4, 31}.at(random() % 4)));
            } else if (random() % 3 == 0) {
              point.set(other.name, other.values[random() % other.values.size()]);
            }
          }
          point.set(feature.name, value);
          const auto made = cases::case_of(point);
          is_read = made && cases::point_of(*made)[feature.name] == value;
        }
        EXPECT_TRUE(is_read) << ranges.primitive << ": " << feature.name << " = " << value;
      }
    }
  }
}

}  // namespace
}  // namespace upgate::test
