#include "analysis/findings/findings.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using ApiFindings = JudgingASuite;

TEST_F(ApiFindings, TheApiIsComparedByName) {
  add("--sum 1", ok, ok);
  const core::protocol::Api before{
      "dnnl_", "libdnnl.so.1", {"old", "kept"}, {{"tag_t", "ab", 3}, {"tag_t", "last", 4}}};
  auto after = before;
  report.api = analysis::api_changes({before, after});
  EXPECT_EQ(judged(), "pass:");
  after.functions = {"kept"};
  after.enumerators = {
      {"tag_t", "ab", 3}, {"tag_t", "ba", 4}, {"tag_t", "bc", 5}, {"tag_t", "last", 6}};
  report.api = analysis::api_changes({before, after});
  EXPECT_EQ(judged(), "pass: new api");
  EXPECT_EQ(
      report.findings[0].summary,
      "1 function removed (old); 1 enumerator renumbered (last); 2 enumerators added (2 of tag_t)");
}

TEST(Apis, AFunctionIsRemovedOnceItIsNoLongerDeclaredOrNoLongerExported) {
  const auto changes = analysis::api_changes(
      {{.functions = {"hidden", "left_out"}, .exported = {"hidden", "left_out", "undeclared"}},
       {.functions = {"left_out", "new", "undeclared"}, .exported = {"hidden", "new"}}});
  EXPECT_THAT(changes.removed_functions, ElementsAre("hidden", "left_out", "undeclared"));
  EXPECT_THAT(changes.added_functions, ElementsAre("new"));
}

}  // namespace
}  // namespace upgate::test
