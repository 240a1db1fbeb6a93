// The dashboard over HTTP. tests/service has it in a browser.
#include <regex>

#include "core/report/privacy.hpp"
#include "db/tokens.hpp"
#include "tests/server/served.hpp"

namespace upgate::test {
namespace {

class Pages : public Served {
 protected:
  system::HttpReply visit(const std::string& path, const char* method = "GET",
                          const std::string& body = {}, Headers headers = {}) {
    headers.insert({{"Accept", "text/html"}, {"Cookie", "theme=dark; " + cookie}});
    return http_.send({method, api.url + path, headers, body});
  }

  std::string form_token() {
    const auto page = visit("/new").body + visit("/").body;
    std::smatch found;
    std::regex_search(page, found, std::regex(R"re(name="csrf" value="(\w+)")re"));
    return found.str(1);
  }

  system::HttpReply post(const std::string& path, const std::string& fields = {}) {
    return visit(path, "POST", "csrf=" + form_token() + "&" + fields);
  }

  std::string token(const std::string& scope) {
    db::Database database(server::database_in(folder / "data"));
    return db::make_token(database, scope, {scope});
  }

  void sign_in(const std::string& secret) {
    cookie.clear();
    auto reply = visit("/sign-in", "POST", "token=" + secret);
    ASSERT_EQ(reply.status, 303);
    cookie = util::split(reply.headers["set-cookie"], ';')[0];
  }

  static std::string path_of(const server::Route& page) {
    return std::regex_replace(page.path, std::regex(R"(\{\w+\})"), "1");
  }

  std::string cookie;

 private:
  system::HttpClient http_;
};

TEST_F(Pages, TheFormStartsSearchesAndKeepsWhatWasTypedAfterAMistake) {
  const std::string typed = "key=1&targets=native&specs=v3.6%0D%0A%0D%0Av3.7,+v3.8&task=";
  const auto refused = post("/new", typed + "bisect");
  EXPECT_EQ(refused.status, 400);
  EXPECT_THAT(refused.body, AllOf(HasSubstr("name what to follow"), HasSubstr("v3.7, v3.8"),
                                  HasSubstr("Start the bisection")));
  EXPECT_EQ(post("/new", typed + "recommend&required=--eltwise+8").headers["location"],
            "./searches/1");
  const auto stored = api.get("searches/1")["submission"];
  EXPECT_EQ(stored["specs"].dump(), R"(["git:v3.6","git:v3.7","git:v3.8"])");
  EXPECT_EQ(stored["required"], json{"--eltwise 8"});
  EXPECT_THAT(visit("/runners").body, HasSubstr("searches/1"));
  EXPECT_EQ(post("/searches/1/cancel").status, 303);
  EXPECT_THAT(visit("/searches/1").body, HasSubstr("It was cancelled"));
}

TEST_F(Pages, ABrowserGetsPagesWithAStrictPolicyAndAProgramStillGetsJson) {
  auto home = visit("/?utm_source=mail");
  EXPECT_THAT(home.body, HasSubstr("No comparisons yet"));
  EXPECT_THAT(home.headers["content-security-policy"],
              AllOf(StartsWith("default-src 'none'"), HasSubstr("frame-ancestors 'none'"),
                    Not(HasSubstr("unsafe"))));
  EXPECT_EQ(api.get("/")["service"], "upgate");
  for (const auto* path : {"/comparisons/7", "/comparison", "/reports/guess", "/pulls/a/b/1"}) {
    const auto reply = visit(path);
    EXPECT_EQ(reply.status, 404) << path;
    EXPECT_THAT(reply.body, HasSubstr("<h1>Not found")) << path;
  }
  EXPECT_THAT(visit("/api/v1/comparisons/7").body, StartsWith("{"));
}

TEST_F(Pages, AJobsLogIsPlainTextWhateverItHoldsOrIsCalled) {
  api.submit();
  const auto job = lease();
  const auto text = std::string("<!doctype html>") + markup;
  for (const auto* name : {"candidate.log", "page.html"}) put_file(job, name, text);
  deliver(job, eventful_report());
  for (const std::string name : {"candidate.log", "page.html"}) {
    auto reply = visit("/jobs/1/files/" + name);
    EXPECT_EQ(reply.body, text);
    EXPECT_EQ(reply.headers["content-type"], "text/plain; charset=utf-8");
    EXPECT_EQ(reply.headers["x-content-type-options"], "nosniff");
  }
}

TEST_F(Pages, OnceThereIsATokenEveryPageButAReportsNeedsASessionOrTheOperatorsLeave) {
  api.submit();
  const auto reader = token("read");
  for (const bool is_public : {false, true}) {
    start(is_public ? "service.public-pages = true" : "");
    for (const auto& page : server::pages()) {
      if (page.scope == server::Scope::none) continue;
      auto reply = visit(path_of(page), page.method.c_str());
      const bool may =
          is_public && page.scope == server::Scope::read && !page.path.starts_with("/jobs");
      EXPECT_EQ(util::contains(reply.headers["location"], "sign-in"), !may) << page.path;
    }
    EXPECT_EQ(api.call("GET", "comparisons").status, 401);
  }
  sign_in(reader);
  EXPECT_THAT(visit("/comparisons/1").body,
              AllOf(HasSubstr("Sign out"), Not(HasSubstr(">Cancel<"))));
  EXPECT_EQ(post("/comparisons/1/cancel").status, 403);
}

TEST_F(Pages, ASessionIsNoKeyToTheApiAndEndsWithSigningOutItsTokenOrItsAge) {
  const auto secret = token("admin");
  EXPECT_THAT(visit("/sign-in", "POST", "token=guess").body, HasSubstr("unknown or revoked"));
  EXPECT_THAT(visit("/sign-in", "POST", "token=" + token("runner")).body,
              HasSubstr("may not read"));
  auto reply = visit("/sign-in", "POST", "next=history%3Fq%3Da&token=+" + secret + "%0A",
                     {{"Origin", "https://proxy.example"}, {"Sec-Fetch-Site", "same-origin"}});
  EXPECT_EQ(reply.headers["location"], "./history?q=a");
  EXPECT_THAT(reply.headers["set-cookie"],
              AllOf(HasSubstr("HttpOnly; SameSite=Lax; Secure"), Not(HasSubstr(secret))));
  for (const auto* next : {"https://site.example", "%0D%0AX:1", "\\site.example"})
    EXPECT_EQ(visit("/sign-in", "POST", "token=" + secret + "&next=" + next).headers["location"],
              "./");

  sign_in(secret);
  EXPECT_EQ(visit("/").status, 200);
  EXPECT_EQ(visit("/api/v1/comparisons").status, 401);
  db::Database database(server::database_in(folder / "data"));
  EXPECT_FALSE(
      db::find_session(database, util::split(cookie, '=')[1], db::now() + db::session_life));
  EXPECT_EQ(post("/sign-out").status, 303);
  EXPECT_EQ(visit("/").status, 303);
  sign_in(secret);
  db::revoke_token(database, "admin");
  EXPECT_EQ(visit("/").status, 303);
}

TEST_F(Pages, NoFormIsTakenFromAnotherSiteOrWithoutItsReadersOwnToken) {
  const auto path = api.submit();
  const auto check = [&](const std::string& strangers_token) {
    for (const auto& page : server::pages()) {
      if (page.method != "POST") continue;
      const auto own = "csrf=" + form_token();
      for (const auto& [body, headers] : std::vector<std::pair<std::string, Headers>>{
               {"", {}},
               {"csrf=" + strangers_token, {}},
               {own, {{"Sec-Fetch-Site", "same-site"}}},
               {own, {{"Origin", "http://site.example"}}}}) {
        const auto reply = visit(path_of(page), "POST", body, headers);
        EXPECT_THAT(reply.body, HasSubstr("<h1>Not allowed")) << page.path << " " << body;
      }
    }
  };
  check("guess");
  const auto earlier = form_token();
  sign_in(api.token = token("submit"));
  check(earlier);
  EXPECT_EQ(api.get(path)["state"], "queued");
  EXPECT_EQ(post("/comparisons/1/cancel").headers["location"], "../../comparisons/1");
  EXPECT_EQ(api.get(path)["state"], "cancelled");
  EXPECT_EQ(post("/comparisons/1/rerun").status, 303);
  EXPECT_EQ(api.get(path)["state"], "queued");
}

TEST_F(Pages, AMistakeInTheFormIsNamedAndLosesNothingAndASecondClickStartsNothing) {
  const std::string typed =
      "key=k&baseline=+debian:bookworm&workloads=bert:f32&workloads=kernels&budget=2.5&cases=--"
      "eltwise+%5C%0D%0A++8%0D%0A%0D%0A--eltwise+9&candidate=";
  const auto refused = post("/new", typed + "%22%3E3.7");
  EXPECT_EQ(refused.status, 400);
  EXPECT_THAT(refused.body,
              AllOf(HasSubstr("write debian:SUITE"), HasSubstr(R"(value="&quot;&gt;3.7")"),
                    HasSubstr(R"(value="kernels" checked)"), HasSubstr("--eltwise 9</textarea>"),
                    HasSubstr("aria-invalid=\"true\" aria-describedby")));
  EXPECT_THAT(post("/new", typed + "v3.7&threads=two").body, HasSubstr("expected a number"));
  for (int clicks = 0; clicks < 2; ++clicks)
    EXPECT_EQ(post("/new", typed + "v3.7").headers["location"], "./comparisons/1");
  const auto submission = api.get("comparisons/1")["submission"];
  EXPECT_EQ(submission["cases"].size() + submission["workloads"].size(), 4U);
  EXPECT_EQ(submission["budget"], 2.5);
  for (const auto* body : {"", "--x\r\n", "--x\r\nno header\r\n--x--\r\n"})
    EXPECT_LT(
        visit("/new", "POST", body, {{"Content-Type", "multipart/form-data; boundary=x"}}).status,
        500);
}

TEST_F(Pages, APrivateWorkloadIsOnNoPageAndInNoExportWithoutTheScopeAndTheAsking) {
  start("service.public-pages = true\nworkload = [{name = 'ranker', file = 'a', private = true}]");
  auto whole = eventful_report();
  whole.workloads[0].id = whole.workloads[0].name = whole.findings[1].workload = "ranker";
  whole.workloads[0].facts.is_private = true;
  api.submit({{"workloads", {"ranker"}}});
  const auto job = lease();
  put_file(job, "candidate.log", "--conv 1");
  put_file(job, "private.json", core::to_compact_json(whole));
  deliver(job, core::public_part(whole));
  await_history("?private=true", "ranker");

  const auto insider = token("private");
  for (const std::string path :
       {"/comparisons/1?", "/comparisons/1/cases?", "/comparisons/1/cases?q=stem&",
        "/comparisons/1/cases.csv?", "/comparisons/1/cases.json?", "/comparisons/1/report.html?",
        "/comparisons/1/case?id=--conv+1&", "/jobs/1/files/candidate.log?"}) {
    const auto tells = [&](const char* query) {
      return util::contains(visit(path + query).body, "--conv ");
    };
    cookie.clear();
    EXPECT_FALSE(tells("")) << path;
    EXPECT_EQ(visit(path + "private=true").status, 303) << path;
    sign_in(insider);
    EXPECT_FALSE(tells("")) << path;
    EXPECT_TRUE(tells("private=true")) << path;
  }
  EXPECT_THAT(visit("/history?workload=ranker&private=true").body, HasSubstr("0.62×"));
  EXPECT_THAT(visit("/history?private=true").body, Not(HasSubstr("--conv")));
  cookie.clear();
  EXPECT_THAT(visit("/history").body, Not(HasSubstr("ranker")));
  EXPECT_THAT(visit("/history?workload=ranker").body, HasSubstr("No history yet"));
}

TEST_F(Pages, TraceLinesNeedAToken) {
  start("service.public-pages = true");
  auto report = eventful_report();
  report.cases[0].sides.candidate.trace = "exec,traced,0.25";
  report.cases[2].sides.candidate.symptom.trace = {"exec,traced"};
  report.findings[0].symptom = report.cases[2].sides.candidate.symptom;
  api.submit();
  deliver(lease(), report);
  const auto reader = token("read");
  for (const std::string page : {"", "/case?id=--conv+1", "/case?id=--matmul+2", "/report.html"}) {
    cookie.clear();
    EXPECT_THAT(visit("/comparisons/1" + page).body,
                AllOf(HasSubstr("Fail"), Not(HasSubstr("traced"))))
        << page;
    sign_in(reader);
    EXPECT_THAT(visit("/comparisons/1" + page).body, HasSubstr("traced")) << page;
  }
}

TEST_F(Pages, ACancelledRerunLeavesTheResultAsItWasAndOneThatCannotRunHidesNoFailure) {
  const auto path = api.submit();
  deliver(lease(), eventful_report());
  for (const bool is_cancelled : {true, false}) {
    EXPECT_EQ(post("/comparisons/1/rerun").status, 303);
    EXPECT_TRUE(api.get(path)["verdict"].is_null());
    if (is_cancelled) post("/comparisons/1/cancel");
    if (!is_cancelled)
      as_runner(lease(), "POST", "release",
                core::to_json(core::Abandonment{core::Cause::input, "no"}));
    const auto comparison = api.get(path);
    EXPECT_EQ(comparison["state"], "done");
    EXPECT_EQ(comparison["verdict"], "fail");
    EXPECT_EQ(comparison["jobs"][0]["id"], "1");
    EXPECT_EQ(comparison["earlier_jobs"].back()["state"], is_cancelled ? "cancelled" : "not-run");
    EXPECT_EQ(visit("/comparisons/1/case?id=--matmul+2").status, 200);
  }
  post("/comparisons/1/rerun");
  finish(lease(), "pass");
  EXPECT_EQ(api.get(path)["verdict"], "pass");
}

TEST_F(Pages, HistoryKeepsRunnersApartAndGoesOnPastAReportThatCannotBeRead) {
  for (const auto* name : {"one", "two", "one"}) {
    api.submit();
    deliver(lease(name), eventful_report());
  }
  api.submit();
  finish(lease(), "pass", {{"cases", {7}}});
  await_history("?case=--conv+1", "2 comparisons");
  await_history("?case=--conv+1", "1 comparison<");
  EXPECT_THAT(visit("/history?case=--matmul+2").body, HasSubstr("ok → crashed"));
  EXPECT_THAT(visit("/history?q=SOFT+max").body,
              AllOf(HasSubstr("--softmax"), Not(HasSubstr("--conv"))));
  EXPECT_THAT(visit("/comparisons/4").body, HasSubstr("the report cannot be read"));
}

TEST_F(Pages, LongListsComeInPagesThatKeepTheirFilter) {
  for (int count = 0; count < 51; ++count) api.submit();
  EXPECT_THAT(visit("/comparisons").body, HasSubstr(R"(rel="next" href="./comparisons?before=2")"));
  auto report = eventful_report();
  for (int number = 0; number < 150; ++number)
    report.cases.push_back({{"--lrn " + std::to_string(number)}});
  deliver(lease(), report);
  EXPECT_THAT(visit("/comparisons/1/cases?q=lrn&page=9").body,
              AllOf(HasSubstr("150 cases"), HasSubstr("Page 2 of 2"), HasSubstr("id=--lrn%20149"),
                    Not(HasSubstr("id=--lrn%2099")), HasSubstr("cases?page=1&amp;q=lrn")));
  EXPECT_EQ(json::parse(visit("/comparisons/1/cases.json?q=lrn&page=2").body).size(), 150U);
}

}  // namespace
}  // namespace upgate::test
