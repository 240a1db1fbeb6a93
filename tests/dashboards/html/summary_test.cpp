#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Summary, GivesTheReportsOwnReasonOnlyIfNothingWasRunWhateverItsWords) {
  core::Report report{
      .verdict = core::Verdict::fail,
      .reason = "the candidate is slower",
      .findings = {{.kind = core::Kind::build, .blocking = true, .workload = "app"}}};
  const auto headline = [&]() -> std::string {
    return dashboards::summary_view({.verdict = report.verdict, .outcomes = {{.report = report}}},
                                    {})
        .at("headline");
  };
  EXPECT_EQ(headline(), "1 broken build; speed not measured");
  report.findings[0].workload.clear();
  report.reason = "no library came of it";
  EXPECT_EQ(headline(), "No library came of it");
}

}  // namespace
}  // namespace upgate::test
