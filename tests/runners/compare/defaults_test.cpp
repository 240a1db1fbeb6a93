#include "runners/compare/defaults.hpp"

#include "core/versions/build_options.hpp"
#include "tests/support/common.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::test {
namespace {

TEST(Defaults, AModelThatASubsetCannotRunIsNotTestedUnlessItWasNamed) {
  core::Sides<runners::Worker> workers;
  workers.candidate.build_options = core::subset_options(
      "#define BUILD_PRIMITIVE_ALL 0\n#define BUILD_MATMUL 1\n#define BUILD_REORDER 1\n");
  std::vector chosen{workloads::load("resnet50:f32"), workloads::load("resnet50:f32:8")};
  const auto dropped = runners::drop_unbuilt_defaults(chosen, workers);
  ASSERT_EQ(dropped.size(), 1U);
  EXPECT_EQ(dropped[0].what, "resnet50:f32");
  EXPECT_THAT(dropped[0].reason, HasSubstr("DNNL_ENABLE_PRIMITIVE=MATMUL;REORDER"));
  EXPECT_EQ(chosen.size(), 1U);
}

}  // namespace
}  // namespace upgate::test
