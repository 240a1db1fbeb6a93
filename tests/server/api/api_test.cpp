#include <future>
#include <set>

#include "tests/server/served.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

const json two_targets{{"targets", {"x86-64", "aarch64"}}};

TEST_F(Served, TheOpenApiDocumentHasExactlyTheRoutesWithTheirScopesAndParameters) {
  const auto document = api.get("openapi.json");
  std::set<std::string> documented;
  for (const auto& [path, operations] : document["paths"].items()) {
    for (const auto& [method, operation] : operations.items()) {
      std::vector<std::string> words{util::upper(method), path};
      for (const auto& way : operation["security"]) words.push_back(way["token"][0]);
      for (auto parameter : operation.value("parameters", json::array())) {
        if (parameter.contains("$ref"))
          parameter = document.at(json::json_pointer(parameter.value("$ref", "").substr(1)));
        if (parameter["in"] == "query") words.push_back(parameter["name"]);
      }
      documented.insert(util::join(words, " "));
    }
  }
  std::set<std::string> served;
  for (const auto& route : server::routes()) {
    std::vector words{route.method, route.path};
    if (route.scope != server::Scope::none)
      words.emplace_back(server::scope_names.at(static_cast<int>(route.scope)));
    words.insert(words.end(), route.parameters.begin(), route.parameters.end());
    served.insert(util::join(words, " "));
  }
  EXPECT_EQ(documented, served);
  for (const auto* path : {"/", "/healthz", "targets", "workloads", "runners"}) api.get(path);
}

TEST_F(Served, AComparisonHasAJobForEachTargetAndAVerdictOnlyOnceAllHaveEnded) {
  const auto path = api.submit(two_targets);
  EXPECT_EQ(api.get(path)["state"], "queued");
  const auto first = lease("one");
  const auto second = lease("two");
  EXPECT_TRUE(lease("three").is_null());
  EXPECT_EQ(
      as_runner(second, "POST", "heartbeat?activity=Checking+9&percent=50", runner("two")).status,
      204);
  EXPECT_EQ(finish(first, "pass"), 204);

  auto comparison = api.get(path);
  EXPECT_EQ(comparison["state"], "running");
  EXPECT_TRUE(comparison["verdict"].is_null());
  EXPECT_EQ(comparison["jobs"][1]["activity"], "Checking 9");
  EXPECT_EQ(comparison["jobs"][1]["progress"], 0.5);
  EXPECT_EQ(api.get("runners")["runners"].size(), 3U);

  auto waited = std::async([&] { return Api(api.url).get(path + "?wait=60"); });
  finish(second, "fail");
  comparison = waited.get();
  EXPECT_EQ(comparison["state"], "done");
  EXPECT_EQ(comparison["verdict"], "fail");
  EXPECT_EQ(comparison["reason"], "aarch64: why");
  EXPECT_EQ(comparison["reports"][1]["target"], "aarch64");
}

TEST_F(Served, AWaitThatRunsOutGivesTheComparisonAsItIs) {
  const auto comparison = api.get(api.submit() + "?wait=1");
  EXPECT_EQ(comparison["state"], "queued");
  EXPECT_EQ(comparison["reports"], json::array());
}

TEST_F(Served, ATargetThatNeverRanIsNeverAPass) {
  const auto path = api.submit(two_targets);
  finish(lease(), "pass");
  as_runner(lease(), "POST", "release", R"({"cause": "input", "reason": "no such tag"})");
  const auto comparison = api.get(path);
  EXPECT_EQ(comparison["verdict"], "undecided");
  EXPECT_EQ(comparison["jobs"][1]["state"], "not-run");
  EXPECT_EQ(comparison["jobs"][1]["reason"], "no such tag");
  EXPECT_EQ(comparison["reports"].size(), 1U);
}

TEST_F(Served, TheSameKeyGivesTheSameComparisonAlsoAfterARestart) {
  const Headers key{{"Idempotency-Key", "build 17"}};
  const auto path = api.submit(two_targets, key);
  start();
  EXPECT_EQ(api.submit(two_targets, key), path);
  EXPECT_EQ(api.try_submit(json::object(), key).status, 422);
  EXPECT_NE(api.submit(two_targets), path);
  EXPECT_EQ(api.get("comparisons")["comparisons"].size(), 2U);
}

TEST_F(Served, AReportThatIsSentTwiceCountsOnceAndCannotBeChanged) {
  const auto path = api.submit();
  const auto job = lease();
  EXPECT_EQ(finish(job, "fail"), 204);
  EXPECT_EQ(put_file(job, "report.json", report(job, "pass")), 409);
  EXPECT_EQ(as_runner(job, "POST", "finish").status, 204);
  EXPECT_EQ(api.get(path)["reports"], json::array({json::parse(report(job, "fail"))}));
  EXPECT_THAT(api.call("GET", "/metrics").text,
              HasSubstr("upgate_verdicts_total{verdict=\"fail\"} 1\n"));
}

TEST_F(Served, TheSeriesOfJobsBeginAtZeroSoThatRatesShowTheFirst) {
  const auto metrics = api.call("GET", "/metrics").text;
  for (const std::string series : {R"(upgate_job_attempts_total{outcome="pass",target="native"})",
                                   R"(upgate_job_wait_seconds_count{target="native"})",
                                   R"(upgate_job_duration_seconds_count{target="native"})"})
    EXPECT_THAT(metrics, HasSubstr(series + " 0\n"));
}

TEST_F(Served, WhatIsNoReportOfTheJobIsRefused) {
  const auto path = api.submit();
  const auto job = lease();
  EXPECT_EQ(as_runner(job, "POST", "finish").status, 422);
  EXPECT_EQ(as_runner(job, "PUT", "files/report.json", "plain").status, 400);
  EXPECT_EQ(put_file(job, "..%2Fx", "text"), 400);
  put_file(job, "report.txt", "text");
  for (const auto& text : {std::string("[]"), report(job, "fine"), report(job, "pass") + "]",
                           report({{"target", "aarch64"}}, "pass")}) {
    put_file(job, "report.json", text);
    EXPECT_EQ(as_runner(job, "POST", "finish").status, 422) << text;
  }
  EXPECT_EQ(api.get(path)["reports"], json::array());
  EXPECT_EQ(api.call("GET", "jobs/1/files/report.json").status, 404);
}

TEST_F(Served, CancellingEndsTheLeaseAndARerunKeepsTheEarlierReport) {
  const auto path = api.submit(two_targets);
  finish(lease(), "pass");
  const auto running = lease();
  EXPECT_EQ(api.call("POST", path + "/rerun").status, 409);
  const auto cancelled = api.call("POST", path + "/cancel").body;
  EXPECT_EQ(cancelled["state"], "cancelled");
  EXPECT_EQ(cancelled["verdict"], "undecided");
  EXPECT_EQ(as_runner(running, "POST", "heartbeat", runner("one")).status, 409);
  EXPECT_EQ(finish(running, "pass"), 409);

  EXPECT_EQ(api.call("POST", path + "/rerun", R"({"jobs": ["mips"]})").body["field"], "jobs");
  EXPECT_TRUE(
      api.call("POST", path + "/rerun", R"({"jobs": ["AArch64"]})").body["verdict"].is_null());
  finish(lease(), "pass");
  EXPECT_TRUE(lease().is_null());
  EXPECT_EQ(api.get(path)["verdict"], "pass");

  EXPECT_EQ(api.call("POST", path + "/rerun").body["state"], "queued");
  EXPECT_EQ(api.get(path)["earlier_jobs"].size(), 3U);
  EXPECT_EQ(api.get("jobs/1/files/report.json")["verdict"], "pass");
}

TEST_F(Served, TheListFiltersAndPagesWithoutGapsWhileOthersSubmit) {
  for (int count = 0; count < 5; ++count) api.submit();
  api.submit({{"candidate", "v3.7.2"}, {"targets", {"aarch64"}}});
  finish(lease(), "fail");
  const auto ids = [&](const std::string& query) {
    std::string found;
    const auto page = api.get("comparisons?" + query);
    for (const auto& comparison : page["comparisons"]) found += comparison.value("id", "");
    return found + (page["next"].is_null() ? "" : ">" + page.value("next", ""));
  };
  EXPECT_EQ(ids("limit=4"), "6543>3");
  api.submit();
  EXPECT_EQ(ids("limit=2&before=3"), "21");
  EXPECT_EQ(ids("verdict=fail"), "1");
  EXPECT_EQ(ids("state=queued&candidate=debian%3Atrixie"), "75432");
  EXPECT_EQ(ids("candidate=v3.7.2&target=aarch64"), "6");
  EXPECT_EQ(ids("baseline=%27+OR+1%3D1+--"), "");
  for (const std::string field : {"state", "limit", "stat"})
    EXPECT_EQ(api.call("GET", "comparisons?" + field + "=x").body["field"], field);
}

TEST_F(Served, OnlyBoundedAndPublicWorkloadsHaveASeriesOfSpeedups) {
  start("[[workload]]\nname='ours'\nfile='a'\n[[workload]]\nname='secret'\nfile='b'\nprivate=true");
  api.submit();
  auto workloads = json::array();
  for (const std::string name : {"bert:int8", "bert:int8:17", "ours", "secret", "upload-1.json"})
    workloads.push_back({{"name", name}, {"speedup", 1.5}, {"private", name == "secret"}});
  finish(lease(), "pass", {{"workloads", workloads}});
  api.call("GET", "/made/up/path");
  const auto metrics = api.call("GET", "/metrics").text;
  for (const std::string name : {"bert:int8", "ours"})
    EXPECT_THAT(metrics, HasSubstr("{target=\"native\",workload=\"" + name + "\"} 1.5\n"));
  for (const auto* absent : {"int8:17", "secret", "upload-1", "made/up"})
    EXPECT_THAT(metrics, Not(HasSubstr(absent)));
}

}  // namespace
}  // namespace upgate::test
