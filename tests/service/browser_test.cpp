// The dashboard and the one-file report in Chromium.
#include "dashboards/html/exports.hpp"
#include "dashboards/html/views.hpp"
#include "db/tokens.hpp"
#include "system/cpu.hpp"
#include "tests/service/in_a_browser.hpp"
#include "tests/support/github.hpp"
#include "util/url.hpp"

namespace upgate::test {
namespace {

TEST_F(Reviewing, SubmitProgressVerdictFilterCaseAndCopyTheReproducer) {
  if (system::architecture() != core::x86_64) GTEST_SKIP() << "the bug that it finds is x86-64's";
  put(folder / "upgate.toml", any_speed + gate);
  const auto secret = api.token = token("submit");
  serve({});
  browser->open(api.url + "/new");
  browser->type("[name=token]", secret + Browser::enter);

  // oneDNN 3.7.2 gets this reorder wrong. The log's markup is never imported.
  const std::string bug = "--reorder --strides=4x1:4x1 2x2";
  browser->type("[name=baseline]", "debian:bookworm");
  browser->type("[name=candidate]", "debian:trixie");
  browser->type("[name=cases]", bug);
  browser->click("[value=gate]");
  browser->type("[name=file]",
                put(folder / "=1+1 <b>.log",
                    "onednn_verbose,exec,cpu,eltwise,jit:avx2,"
                    "forward_inference,data_f32::blocked:a:f0 "
                    "diff_undef::undef::f0,,alg:eltwise_relu alpha:0 beta:0,64,0.5\r\n"
                    "onednn_verbose,exec,cpu,<img src=x>,ref,undef,,,,8,0.001\r\n"));
  browser->click("summary");
  browser->type("[name=threads]", "1");
  browser->type("[name=budget]", std::string("2") + Browser::enter);

  await_text(".verdict", "Running");
  // The job may have to download both versions first.
  await_text(".jobs", "gate", 4);
  browser->run("window.isSamePage = true");
  put(folder / "open", "");
  await_text(".verdict", "Fail");
  EXPECT_EQ(browser->run("return window.isSamePage"), true) << "it was to come without a reload";
  EXPECT_THAT(browser->text(".verdict"), HasSubstr("1 new wrong result"));
  EXPECT_THAT(browser->text("main"),
              AllOf(HasSubstr("the line is damaged"), Not(HasSubstr("<img"))));
  EXPECT_EQ(browser->run("return document.images.length"), 0);

  browser->click("[data-tab=cases]");
  await_text("#count", "2 cases");
  browser->type("[name=q]", "reorder");
  await_text("#count", "1 case");
  const std::string filtered = browser->run("return location.href");
  EXPECT_THAT(filtered, testing::EndsWith("/comparisons/1/cases?q=reorder"));
  browser->open(filtered);
  browser->click("[data-export=csv]");
  EXPECT_THAT(downloaded("cases.csv"), AllOf(HasSubstr("\"'" + bug), Not(HasSubstr("eltwise"))));

  browser->click("tbody a");
  EXPECT_THAT(browser->text(".case"),
              AllOf(HasSubstr("New wrong result"), HasSubstr("onednn_verbose")));
  browser->click("[data-copy]");
  await_text("#told", "Copied");
  const auto copied = clipboard();
  EXPECT_EQ(copied, api.get("comparisons/1")["reports"][0]["findings"][0].value("reproducer", ""));

  // What was copied runs, and its one-file report says the same.
  auto again = command({});
  again.arguments = {"/bin/sh", "-c", R"(PATH="${0%/*}:$PATH"; )" + copied + " --html again.html",
                     again.arguments[0]};
  EXPECT_EQ(system::run(again).exit.code, 1);
  browser->open_file(folder / "again.html");
  EXPECT_THAT(browser->text(".verdict"), HasSubstr("1 new wrong result"));
}

TEST_F(Browsing, TheOneFileReportChoosesAndExportsCasesAsTheServerDoes) {
  core::Review review{
      .outcomes = {{"native", "native", eventful_report()}, {"arm", "arm", eventful_report()}}};
  auto more = eventful_report();
  for (int number = 0; number < 120; ++number)
    more.cases.push_back({{"--lrn " + std::to_string(number)}});
  review.outcomes[1].report = more;
  const auto file = put(folder / "report.html", dashboards::html_file(review));
  std::vector<dashboards::Parameters> queries{{{"q", "REF:ANY stem"}},
                                              {{"q", "crash"}, {"job", "arm"}},
                                              {{"workload", formula}},
                                              {{"finding", "crash-1"}},
                                              {{"q", "sigsegv jit_brgemm"}},
                                              {{"q", "slower-1"}},
                                              {{"implementation", "jit:avx2 → ref:any"}}};
  for (const auto& [value, title] : dashboards::show_choices) queries.push_back({{"show", value}});
  for (const auto& [value, title] : dashboards::sort_choices) queries.push_back({{"sort", value}});
  for (const auto& query : queries) {
    json expected = json::array();
    for (const auto& listed : dashboards::choose_cases(dashboards::list_cases(review), query)) {
      if (expected.size() < dashboards::cases_on_a_page)
        expected += "#" + dashboards::anchor_of(*listed.outcome, listed.result->id);
    }
    browser->open_file(file, dashboards::Links().cases(query));
    EXPECT_EQ(browser->run("return new Promise(requestAnimationFrame).then(() => "
                           "[...document.querySelectorAll('#cases tbody a')].map(a => a.hash))"),
              expected)
        << dashboards::query_text(query);
  }

  browser->open_file(file, "#cases");
  browser->click("[rel=next]");
  await_text("#place", "Page 2 of 2");
  browser->click("[value=timed]");
  await_text("#count", "4 cases");
  browser->click("[data-sort=speedup]");
  EXPECT_EQ(browser->run("return location.hash"), "#cases?show=timed&sort=speedup");
  const auto timed = dashboards::choose_cases(dashboards::list_cases(review),
                                              {{"show", "timed"}, {"sort", "speedup"}});
  browser->click("[data-export=csv]");
  EXPECT_EQ(downloaded("cases.csv"), dashboards::cases_csv(timed));
  browser->click("[data-export=json]");
  EXPECT_EQ(downloaded("cases.json"), dashboards::cases_json(timed));

  // From here on by keyboard: past the other columns' heads to the first case, and on to its
  // button.
  browser->run("document.querySelector('[data-sort=speedup]').focus()");
  for (const auto* key : {Browser::tab, Browser::enter}) browser->press(key);
  await_text("#case", "2 pairs of fresh launches");
  EXPECT_EQ(browser->text("#case ins"), "ref:any");
  for (const auto* key : {Browser::tab, Browser::enter}) browser->press(key);
  await_text("#told", "Copied");
  EXPECT_EQ(clipboard(), eventful_report().findings[1].reproducer);
  EXPECT_EQ(browser->run(
                "return document.images.length + performance.getEntriesByType('resource').length"),
            0);
}

TEST_F(Browsing, WithoutScriptsThePagesAndTheFileCanStillBeRead) {
  api.submit();
  deliver(lease(), eventful_report());
  browser = std::make_unique<Browser>(folder.path(), false);
  browser->open(api.url + "/comparisons/1/cases");
  browser->click("[value=broken]");
  browser->click("//button[.='Apply']");
  EXPECT_EQ(browser->text("//b[@id='count'][.='1 case']"), "1 case");
  browser->click("//a[.='Download']");
  browser->open_file(put(folder / "kept.html", downloaded("upgate-report.html")));
  EXPECT_THAT(browser->text("main"),
              AllOf(HasSubstr("1 new crash"), HasSubstr("--sum"),
                    Not(HasSubstr("Samples by launch")), Not(HasSubstr("Copy"))));
  browser->click("#cases tbody a");
  EXPECT_THAT(browser->text(":target"), HasSubstr("jit_brgemm"));
}

// The source of axe-core; empty without npm.
std::string accessibility_checker() {
  const auto folder = shared_cache() / "axe-core-4.14.1";
  const auto file = folder / "node_modules/axe-core/axe.min.js";
  if (!fs::exists(file) && system::run({{"/usr/bin/env", "npm", "--version"}}).exit.ok())
    system::run_checked({{"/usr/bin/env", "npm", "install", "--ignore-scripts", "--no-audit",
                          "--prefix", folder, "axe-core@4.14.1"}});
  return fs::exists(file) ? system::read_file(file) : "";
}

TEST_F(Browsing, EveryPageKeepsMarkupAsTextFitsAPhoneAndPassesAnAccessibilityCheck) {
  const auto checker = accessibility_checker();
  if (checker.empty()) GTEST_SKIP() << "npm is not installed, and so neither is axe-core";
  const auto check = [&](const std::string& place) {
    browser->run(checker);
    for (const auto& [width, scheme] : {std::pair{1280, "light"}, {360, "dark"}}) {
      browser->set_width(width);
      browser->command("Emulation.setEmulatedMedia",
                       {{"features", {{{"name", "prefers-color-scheme"}, {"value", scheme}}}}});
      EXPECT_EQ(browser->run(R"(
for (const folded of document.querySelectorAll('details')) folded.open = true;
const faults = [];
if (document.images.length > 0) faults.push('markup');
if (document.documentElement.scrollWidth > innerWidth) faults.push('too wide');
return axe.run({preload: false, resultTypes: ['violations']})
    .then(found => faults.concat(found.violations.map(each => each.id + ': ' + each.nodes[0].html)));)"),
                json::array())
          << place << " at " << width;
    }
  };
  const auto check_all = [&](std::initializer_list<const char*> paths) {
    for (const auto* path : paths) {
      browser->open(api.url + path);
      check(path);
    }
  };
  check_all({"/", "/runners", "/history", "/new", "/searches", "/new?task=recommend"});

  const WithoutNetwork offline(folder / "site");
  GitHubStandIn github(folder / "site");
  start("service.default-targets = ['native', 'x86-64']\n" +
        github.configure(folder / "data", false));
  github.hook = api.url;
  github.title = std::string(formula) + markup;
  github.framework.change(
      {{"suite", "suite: bookworm\n"},
       {"upgate.toml",
        R"(pin = [{ file = "suite", pattern = "suite: {}", spec = "debian:{}" }])"}});
  github.framework.branch("upgrade");
  github.deliver(github.open(github.framework.change({{"suite", "suite: trixie\n"}})));
  settle(api, github);
  deliver(lease(), eventful_report());
  const auto head = github.framework.change({{"suite", "suite: sid\n"}});
  github.deliver(github.push(head));
  settle(api, github);
  as_runner(lease(), "POST", "heartbeat?percent=40&activity=" + util::percent_encoded(markup),
            runner("one"));
  await_history("?case=--conv+1", "1 comparison");
  check_all({"/", "/runners", "/history", "/history?case=--conv+1", "/comparisons/2",
             "/comparisons/1/cases", "/comparisons/1/case?id=--conv+1"});

  browser->open(api.url + "/pulls");
  browser->click(".entries .title");
  EXPECT_EQ(browser->text("h1"), github.title);
  EXPECT_THAT(browser->text("main"), testing::ContainsRegex("Running Push " + head.substr(0, 12) +
                                                            ".*40 %.*Fail Push.*0.62×"));
  check("the pull request");
  browser->click(".push + .push .title");
  const std::string report = browser->run("return location.href");
  check("a push");
  browser->click("//a[.='Download']");
  browser->open_file(put(folder / "kept.html", downloaded("upgate-report.html")));
  browser->click(".finding a[href^='#case-']");
  check("the file");

  // The link in a comment needs no token, and leads nowhere that does.
  db::Database database(server::database_in(folder / "data"));
  (void)db::make_token(database, "reader", {"read"});
  browser->open(report);
  EXPECT_THAT(browser->text("body"), AllOf(HasSubstr("1 new crash"), Not(HasSubstr("History")),
                                           Not(HasSubstr("Files of"))));
  check_all({"/sign-in"});
  service.reset();
}

}  // namespace
}  // namespace upgate::test
