#include <nlohmann/json.hpp>

#include "dashboards/html/exports.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using dashboards::View;

TEST(Cases, NoCellOfTheCsvStartsAFormulaAndTheJsonHasTheTextAsItIs) {
  auto report = eventful_report();
  report.cases[0].sides.baseline.implementation = " \t@SUM(1);+2;\"-3\n";
  const auto review = review_with(report);
  const auto cases = dashboards::choose_cases(dashboards::list_cases(review), {{"show", "slower"}});
  EXPECT_EQ(
      util::split(dashboards::cases_csv(cases), '\n').at(1),
      R"csv("native","avx2",2,"'--conv 1","slower",true,"slower",0.5,0.45,0.55,1000000.0,2000000.0,"ok","ok",)csv"
      R"csv("  '@SUM(1);'+2;""'-3 ","ref:any","'=HYPERLINK(""x"")<img src=x>","slower-1")csv"
      "\r");
  const auto records = View::parse(dashboards::cases_json(dashboards::list_cases(review)));
  EXPECT_EQ(records[1]["workloads"][0], formula);
  EXPECT_TRUE(records[0]["speedup"].is_null());
}

TEST(Cases, ACsvWithoutCasesStillHasItsHeader) {
  EXPECT_EQ(dashboards::cases_csv({}),
            "job,isa,threads,case,result,blocking,speed,speedup,interval_low,interval_high,"
            "baseline_ns,candidate_ns,baseline_status,candidate_status,baseline_implementation,"
            "candidate_implementation,workloads,findings\r\n");
}

}  // namespace
}  // namespace upgate::test
