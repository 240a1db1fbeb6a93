#include "dashboards/junit.hpp"

#include <nlohmann/json.hpp>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Junit, HasEachTargetAndBlockingFindingAndKeepsTextAsText) {
  const auto xml = dashboards::junit_xml(nlohmann::ordered_json::parse(R"({
    "jobs": [{"target": "a", "state": "done", "verdict": "pass", "reason": "fine"},
             {"target": "b", "state": "done", "verdict": "fail", "reason": "1 new crash"},
             {"target": "c", "state": "not-run", "verdict": null, "reason": "no runner"}],
    "reports": [{"target": "b", "findings": [
      {"id": "crash-1", "blocking": true, "case": "--eltwise 8", "workload": null,
       "summary": "<b>\"&\u001b", "reproducer": "upgate compare"},
      {"id": "size-1", "blocking": false}]}]})"));
  EXPECT_THAT(xml, HasSubstr(R"(name="a" tests="1" failures="0" errors="0")"));
  EXPECT_THAT(xml, HasSubstr(R"(name="b" tests="2" failures="2" errors="0")"));
  EXPECT_THAT(xml, HasSubstr(R"(<error message="not-run: no runner">)"));
  EXPECT_THAT(xml,
              HasSubstr(R"(name="crash-1 --eltwise 8"><failure message="&lt;b&gt;&quot;&amp; ">)"));
}

}  // namespace
}  // namespace upgate::test
