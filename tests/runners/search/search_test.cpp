#include "runners/search/search.hpp"
#include "tests/support/common.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

TEST(LeanBuilds, KeepWhatAPrimitiveIsMadeOfAndAllForWhatIsUnknown) {
  const auto options = [](const char* line) {
    return runners::minimal_build_options({.cases = {cases::parse_case(line)}});
  };
  EXPECT_EQ(options("--deconv mb1ic1ih2oc1kh1").back(),
            "DNNL_ENABLE_PRIMITIVE=CONVOLUTION;DECONVOLUTION;INNER_PRODUCT;MATMUL;REORDER");
  EXPECT_EQ(options("--conv mb2ic8ih7oc8kh7").back(),
            "DNNL_ENABLE_PRIMITIVE=CONVOLUTION;INNER_PRODUCT;MATMUL;REORDER");
  EXPECT_THAT(options("--gnorm g1mb1ic2ih2"), ElementsAre("ONEDNN_BUILD_GRAPH=OFF"));
  EXPECT_THAT(
      runners::minimal_build_options({.workloads = {{.facts = {.command = core::Command{}}}}}),
      IsEmpty());
}

TEST(SearchJobs, MakeAChangeOfPatchesOrOfAclAStepOfItsOwn) {
  const TemporaryFolder folder;
  runners::Comparison comparison{.specs = {core::parse_spec("v1"), core::parse_spec("v2")}};
  const auto steps = [&] {
    std::vector<std::string> texts;
    for (const auto& spec :
         runners::search_for({.task = core::Task::bisect, .versions = {"v1", "v2"}}, comparison)
             .specs)
      texts.emplace_back(spec.name).append(spec.patches.size(), '+').append(spec.acl);
    return util::join(texts, " ");
  };
  auto& [baseline, candidate] = comparison.specs;
  baseline.patches = {put(folder / "old/a.patch", "same")};
  candidate.patches = {put(folder / "new/b.patch", "same")};
  EXPECT_EQ(steps(), "v1+ v2+");
  put(folder / "new/b.patch", "other");
  EXPECT_EQ(steps(), "v1+ v1 v2 v2+");
  baseline.patches.clear();
  baseline.acl = "a";
  candidate.acl = "b";
  EXPECT_EQ(steps(), "v1a v1b v2b v2+b");
}

}  // namespace
}  // namespace upgate::test
