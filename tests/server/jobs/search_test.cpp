// Searches and nightlies in a server, where the test plays the runners.
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "db/outbox.hpp"
#include "server/nightly/scheduler.hpp"
#include "tests/server/served.hpp"
#include "tests/support/github.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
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
  whole.cases[2].id = whole.findings[0].case_id = "--eltwise 8";
  whole.cases[0].id = whole.findings[1].case_id = "--eltwise 9";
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

// On a clock of its own, with a webhook that is the test's.
class Nights : public testing::Test {
 protected:
  void SetUp() override {
    onednn.release("v3.9");
    onednn.release("v3.10");
    onednn.release("v3.11-rc");
    github.framework.change({{"dnnl.cmake", cmake_pin("v3.9")}});
    hook.start({[this](const server::Request&) {
                  return server::Dispatch{"", 1U << 20U, server::Lane::pool,
                                          [this](const server::Request& request) {
                                            if (hook_status == 200)
                                              notices.push_back(json::parse(request.body));
                                            return server::Response{hook_status};
                                          }};
                },
                [](auto&&...) {}});
    put(folder / "nightly-webhook", "\xEF\xBB\xBF" + hook.url() + "/secret\r\n");
    file.config = core::parse_config(github.configure(folder.path(), false) +
                                         "[[nightly]]\nrepository = 'Acme/Framework'\nat = '2:30'",
                                     "");
  }

  // A new object each time, as after a restart.
  void pass(std::chrono::minutes time) {
    now += time;
    for (int round = 0; round < 3; ++round)
      server::Nightlies(context, "https://upgate.example").tend(now);
  }

  // Returns their candidates.
  std::vector<std::string> run_jobs(bool head_crashes) {
    std::vector<std::string> candidates;
    while (const auto job = queue.take({"1", "one", "x86_64"})) {
      EXPECT_TRUE(job->is_background);
      const auto specs = core::parse_stored(db::submission_of(database, job->comparison)).specs;
      EXPECT_EQ(specs.baseline, "git:v3.9");
      candidates.push_back(specs.candidate);
      auto whole = eventful_report();
      whole.checking = 1s;
      whole.findings.resize(head_crashes && !specs.candidate.starts_with("git:v") ? 1 : 0);
      db::put_file(database, job->id, job->lease, "report.json",
                   util::gzip(core::to_compact_json(whole)));
      queue.finish(job->id, job->lease, whole.findings.empty() ? "pass" : "fail", "");
    }
    pass(1min);
    return candidates;
  }

  TemporaryFolder folder;
  WithoutNetwork offline{folder / "site"};
  GitRepository onednn{folder / "site" / upstream_path};
  GitHubStandIn github{folder / "site"};
  server::ConfigFile file;
  db::Database database{folder / "upgate.db"};
  server::Metrics metrics{file.config};
  server::Queue queue{database, file.config, metrics};
  server::Access access{database};
  server::Context context{file, folder.path(), database, metrics, queue, access};
  std::vector<json> notices;
  std::atomic<int> hook_status = 200;
  server::HttpServer hook{"127.0.0.1:0"};
  db::Time now = std::chrono::floor<std::chrono::days>(db::now()) + 12h;
};

TEST_F(Nights, RunOnceADayFeedTheBranchPolicyAndNotifyOnlyOfChanges) {
  pass(0min);
  EXPECT_THAT(run_jobs(false),
              ElementsAre("git:v3.10", "git:" + onednn.git({"rev-parse", "HEAD"})));
  EXPECT_THAT(db::passed_nightly(database, "acme/framework"), testing::Contains("git:v3.10"));
  pass(14h);
  EXPECT_THAT(run_jobs(false), IsEmpty()) << "it is not half past two yet";
  EXPECT_THAT(notices, IsEmpty());

  hook_status = 503;
  pass(30min);
  EXPECT_THAT(run_jobs(true), SizeIs(2));
  hook_status = 200;
  pass(2min);
  ASSERT_THAT(notices, SizeIs(1));
  EXPECT_EQ(notices[0]["changes"], json{"on native, new: crash --matmul 2"});
  EXPECT_EQ(notices[0]["url"], "https://upgate.example/comparisons/4");

  onednn.change({});
  pass(72h);
  EXPECT_THAT(run_jobs(true), SizeIs(2)) << "missed nights are made up once";
  EXPECT_THAT(notices, SizeIs(1));

  onednn.release("v3.11");
  pass(24h);
  run_jobs(false);
  ASSERT_THAT(notices, SizeIs(3));
  EXPECT_THAT(notices[1].value("text", ""),
              AllOf(HasSubstr("git:v3.11"), HasSubstr("a new release")));
  EXPECT_THAT(notices[2].value("text", ""), HasSubstr("gone: crash"));
}

TEST_F(Nights, WaitForTheBotsRateLimit) {
  db::keep_github_pause(database, now + 1h);
  pass(59min);
  EXPECT_THAT(run_jobs(false), IsEmpty());
  pass(1min);
  EXPECT_THAT(run_jobs(false), testing::SizeIs(2));
}

TEST_F(Nights, OneThatCannotStartIsToldOnce) {
  github.framework.change({{"dnnl.cmake", ""}});
  for (int tries = 0; tries < 10; ++tries) pass(6h);
  ASSERT_THAT(notices, SizeIs(1));
  EXPECT_THAT(notices[0].value("text", ""),
              HasSubstr("cannot start: the main branch has no oneDNN pin"));
}

TEST_F(Nights, MistakesShowWhenTheServerStarts) {
  const auto refusal = [&](const std::string& table) {
    return error_of<util::InputError>([&] {
      file.config = core::parse_config("[[nightly]]\nrepository = 'a/b'\n" + table, "upgate.toml");
      pass(0min);
    });
  };
  EXPECT_THAT(refusal("at = '2 am'"), HasSubstr("line 3: expected a time of day"));
  EXPECT_THAT(refusal("url = 'https://me:secret@example.org/a'"), HasSubstr("without credentials"));
  EXPECT_THAT(refusal("[[nightly]]\nrepository = 'A/b'"), HasSubstr("already"));
  EXPECT_THAT(refusal("workloads = ['resnet5']"), HasSubstr("[[nightly]] of a/b"));
  put(folder / "nightly-webhook", "hooks.example/secret");
  EXPECT_THAT(refusal("at = 02:30:00"),
              AllOf(HasSubstr("one https:// URL"), Not(HasSubstr("secret"))));
}

}  // namespace
}  // namespace upgate::test
