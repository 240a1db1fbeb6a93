// Searches in a server, where the test plays the runners.
#include "tests/server/served.hpp"

namespace upgate::test {
namespace {
using testing::SizeIs;

class Searches : public Served {
 protected:
  std::string start_search(const std::string& path, const json& body) {
    const auto answer = api.call("POST", path, body.dump());
    EXPECT_EQ(answer.status, 202) << answer.text;
    return "searches/" + answer.body.value("id", "");
  }

  std::string page(const std::string& path) {
    return system::HttpClient().send({"GET", api.url + "/" + path}).body;
  }

  const json two_specs{{"specs", {"v3.6..v3.7"}}, {"cases", {"--eltwise 8"}}};
};

TEST_F(Searches, ComeAfterComparisonsAndStayOutOfTheirListsHistoryAndMetrics) {
  const auto search = start_search("bisections", two_specs);
  api.submit();
  EXPECT_THAT(lease("one").value("submission", ""), Not(HasSubstr("bisect")));
  const auto job = lease("two");
  EXPECT_THAT(core::parse_stored(job.value("submission", "")).versions,
              ElementsAre("git:v3.6", "git:v3.7"));
  EXPECT_THAT(page(search), HasSubstr("gives way to comparisons"));

  const core::Tried odd{markup};
  core::Bisection found{.verdict = core::Verdict::pass, .reason = markup, .cpu = markup};
  found.changes = {{.finding = {core::Kind::crash, {}, "", false, "", markup, markup, markup},
                    .ends = {odd, odd},
                    .commit_count = 1,
                    .commits = {{"0123456789abcdef", markup}},
                    .bug_report = "bug-1.md"}};
  found.skipped = {{markup, markup}};
  put_file(job, "report.json", core::to_json(found));
  put_file(job, "report.txt", "");
  EXPECT_EQ(as_runner(job, "POST", "finish").status, 204);

  EXPECT_EQ(api.get(search + "?wait=60")["result"]["changes"][0]["culprit"]["commit"],
            "0123456789abcdef");
  EXPECT_THAT(page(search), AllOf(HasSubstr("New crash with commit 0123456789ab"),
                                  HasSubstr("files/bug-1.md"), Not(HasSubstr("<img"))));
  EXPECT_THAT(page("searches"), HasSubstr("Bisect git:v3.6 → git:v3.7"));
  EXPECT_THAT(api.get("searches")["searches"], SizeIs(1));
  EXPECT_THAT(api.get("comparisons")["comparisons"], SizeIs(1));
  EXPECT_EQ(api.call("GET", "comparisons/1").status, 404);
  EXPECT_EQ(api.call("POST", "searches/2/cancel").status, 404);
  EXPECT_THAT(api.call("GET", "/metrics").text,
              HasSubstr("upgate_verdicts_total{verdict=\"pass\"} 0"));
  EXPECT_EQ(api.call("POST", search + "/rerun").body["state"], "queued");
  EXPECT_TRUE(api.get(search)["result"].is_null());
  EXPECT_EQ(api.call("POST", search + "/cancel").body["state"], "done");
  EXPECT_EQ(api.get(search)["result"]["changes"].size(), 1U) << "the first result stands again";
}

TEST_F(Searches, AreHeldToTheOperatorsLists) {
  for (const auto& [path, more, status, field] :
       std::vector<std::tuple<std::string, json, int, std::string>>{
           {"bisections", {{"specs", {"v1", "git:main", "v2"}}}, 403, "specs[1]"},
           {"bisections", {{"specs", {"v1", "prefix:/usr"}}}, 403, "specs[1]"},
           {"bisections", {{"specs", {"v1"}}}, 400, "specs"},
           {"bisections", {{"cases", nullptr}}, 400, "cases"},
           {"bisections", {{"target", "moon"}}, 400, "target"},
           {"bisections", {{"attachment", "x"}}, 400, "attachment"},
           {"recommendations", {{"required", {"--conv"}}}, 400, "required[0]"},
           {"recommendations", {{"cmake_options", {"A=1"}}}, 403, "cmake_options[0]"}}) {
    auto body = two_specs;
    body.update(more);
    const auto answer = api.call("POST", path, body.dump());
    EXPECT_EQ(answer.status, status) << answer.text;
    EXPECT_EQ(answer.body.value("field", ""), field);
  }
  EXPECT_EQ(api.try_submit({{"task", "bisect"}}).status, 400);
}

TEST_F(Searches, ThatFollowAComparisonTakeItsBlockingCasesAndTimeOnlyIfTheyMust) {
  const auto comparison = api.submit({{"threads", 2}});
  EXPECT_EQ(api.call("POST", comparison + "/bisect").status, 409);
  auto whole = eventful_report();
  whole.cases[2].id = whole.findings[0].case_id = whole.findings[0].cases[0] = "--eltwise 8";
  whole.cases[0].id = whole.findings[1].case_id = whole.findings[1].cases[0] = "--eltwise 9";
  whole.workloads.clear();
  whole.findings[1].blocking = false;
  deliver(lease(), whole);
  EXPECT_THAT(page(comparison), HasSubstr("comparisons/1/bisect"));

  const auto usual = api.get(start_search(comparison + "/bisect", json::object()))["submission"];
  EXPECT_EQ(usual["cases"], json{"--eltwise 8"});
  EXPECT_EQ(usual["timing"], false);
  EXPECT_EQ(usual["threads"], 2);
  const auto named = api.get(start_search(comparison + "/bisect", {{"findings", {"slower-1"}}}));
  EXPECT_EQ(named["submission"]["timing"], true);
  EXPECT_EQ(api.call("POST", comparison + "/bisect", R"({"findings": ["crash-2"]})").status, 409);
}

}  // namespace
}  // namespace upgate::test
