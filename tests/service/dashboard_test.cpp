// What a new user does on the dashboard, in Chromium at a phone's width.
#include "db/files.hpp"
#include "db/tokens.hpp"
#include "system/cpu.hpp"
#include "tests/service/in_a_browser.hpp"
#include "tests/support/crowded_report.hpp"

namespace upgate::test {
namespace {

template <class Base>
class OnAPhone : public InABrowser<Base> {
 protected:
  void SetUp() override {
    InABrowser<Base>::SetUp();
    if (this->browser) this->browser->set_width(360);
  }

  // Waits for the text. The page must fit the phone, even with all its folds open.
  void see(const std::string& selector, const std::string& text, int minutes = 1) {
    this->await_text(selector, text, minutes);
    EXPECT_EQ(this->browser->run(R"(
const closed = [...document.querySelectorAll('details:not([open])')];
for (const each of closed) each.open = true;
const extra = document.documentElement.scrollWidth - innerWidth;
for (const each of closed) each.open = false;
return extra > 0;)"),
              false)
        << "too wide at " << text;
  }

  void go(const std::string& path) { this->browser->open(this->api.url + path); }
  void press_button(const std::string& text) {
    this->browser->click("//*[self::a or self::button][.='" + text + "']");
  }
  std::string value_of(const std::string& name) {
    return this->browser->run("return document.querySelector('[name=" + name + "]').value");
  }
};

using WithARunner = OnAPhone<Running>;
using WithStoredReports = OnAPhone<Served>;

TEST_F(WithARunner, AMistypedVersionShowsItsCauseAndKeepsTheFormAndItsReproducersRunElsewhere) {
  if (system::architecture() != core::x86_64) GTEST_SKIP() << "the bug that it finds is x86-64's";
  put(folder / "server.toml", "target = [{name = 'lab', architecture = 'x86_64'}]");
  const auto secret = token("admin");
  serve({"--config=server.toml"});
  go("/new");
  browser->type("[name=token]", secret + Browser::enter);
  browser->type("[name=baseline]", "debian:bookworm");
  browser->type("[name=candidate]", "debian:trixy");
  browser->type("[name=file]", put(folder / "ours.txt", "--reorder --strides=4x1:4x1 2x2\n"));
  for (const auto* box :
       {"[name=private]", "[value=native]", "[value=lab]", "summary", "[name=untimed]"})
    browser->click(box);
  browser->type("[name=threads]", std::string("1") + Browser::enter);
  see(".verdict", "no oneDNN for the suite 'trixy'", 2);

  press_button("Edit and start again");
  see("form.form", "ours-");
  EXPECT_EQ(value_of("threads"), "1");
  browser->run("document.querySelector('[name=candidate]').value = ''");
  browser->type("[name=candidate]", std::string("debian:trixie") + Browser::enter);
  see(".verdict", "1 new wrong result in ours-", 4);

  // The reader has neither the server's configuration nor the upload.
  const auto run_copied = [&](const std::string& line) {
    const TemporaryFolder elsewhere;
    auto shell = command({});
    shell.arguments = {"/bin/sh", "-c", R"(PATH="${0%/*}:$PATH"; )" + line + " --no-timing",
                       shell.arguments[0]};
    shell.directory = elsewhere.path();
    shell.environment.insert({{"UPGATE_TOKEN", secret}, {"no_proxy", "127.0.0.1"}});
    return system::run(shell);
  };
  see(".finding .command", "--private --workload -");
  const auto piped = run_copied(browser->text(".finding .command code"));
  EXPECT_EQ(piped.exit.code, 1) << piped.err;
  press_button("Show private workloads");
  see(".finding .command", "--case");
  EXPECT_EQ(run_copied(browser->text(".finding .command code")).exit.code, 1);

  press_button("Bisect this finding");
  see("main", "What was asked");
  api.token = secret;
  const auto asked = api.get("searches/3")["submission"];
  EXPECT_THAT(asked.dump(), AllOf(HasSubstr("ours-"), Not(HasSubstr("--reorder"))));
}

TEST_F(WithARunner, ASearchShowsWhatWasAskedAndGoesOnPastAMistypedVersion) {
  serve({});
  for (const std::string task : {"bisect", "recommend"}) {
    go("/new?task=" + task);
    browser->type("[name=specs]", "debian:bookworm\ndebian:trixy\ndebian:trixie");
    browser->type("[name=cases]", "--eltwise 64");
    browser->click("summary");
    browser->click("[name=untimed]");
    browser->click("button.primary");
    see("main", "debian:bookworm, debian:trixy, debian:trixie");
    see("main", "no oneDNN for the suite 'trixy'", 2);
    see(".verdict", task == "bisect" ? "Done" : "Found");
    EXPECT_THAT(browser->text("main"), AllOf(HasSubstr("Skipped"), HasSubstr("not timed")));
  }
}

TEST_F(WithStoredReports, AReproducerBringsItsUploadAlong) {
  const std::string name = "ours-a291393286c4.json";
  db::Database database(server::database_in(folder / "data"));
  db::put_upload(database, {name, false, R"({"cases": [{"id": "--softmax 8x8", "calls": 1}]})"});
  api.submit({{"workloads", {name}}});
  auto report = quiet_report();
  report.workloads[0].name = name;
  report.findings = {
      {.kind = core::Kind::slower, .workload = name, .reproducer = "cat - # --workload " + name}};
  deliver(lease(), report);
  go("/comparisons/1");
  see(".finding .command", "| cat - # --workload -");
  const auto copied = system::run(
      {{"/bin/sh", "-c", browser->text(".finding .command code")}, {{"no_proxy", "127.0.0.1"}}});
  EXPECT_EQ(util::trim(copied.out), api.call("GET", "workloads/" + name).text);
}

TEST_F(WithStoredReports, TheFormSpeaksOfItsOwnFieldsAndOfAFileThatIsTooLarge) {
  go("/new?task=bisect");
  browser->type("[name=specs]", "v3.6\ntrixie");
  browser->type("[name=cases]", "--eltwise 64");
  browser->click("button.primary");
  see("#fault", "Versions, no. 2: write debian:SUITE");
  EXPECT_EQ(value_of("specs"), "v3.6\ntrixie");

  fs::resize_file(put(folder / "large.log", ""), 40U << 20U);
  browser->type("[name=file]", folder / "large.log");
  EXPECT_THAT(browser->run("return document.querySelector('[name=file]').validationMessage").dump(),
              HasSubstr("at most 32 MiB"));
  // As a browser without scripts does.
  browser->run("document.querySelector('form.form').submit()");
  see("main", "The file is too large");
  EXPECT_EQ(browser->complaints().size(), 2U) << "one for each refusal";
}

TEST_F(WithStoredReports, ARerunHasItsOwnUserAndTheFirstRunIsMarked) {
  db::Database database(server::database_in(folder / "data"));
  const auto second = db::make_token(database, "second", {"submit"});
  api.token = db::make_token(database, "first", {"admin"});
  api.submit({{"workloads", {"bert:int8"}}});
  deliver(lease(), eventful_report());
  go("/comparisons/1");
  browser->type("[name=token]", second + Browser::enter);
  see(".crumbs", "by first");
  press_button("Rerun");
  see(".crumbs", "rerun by second");
  deliver(lease(), crowded_report());
  see(".verdict", crowded_report().reason);

  press_button("Run 1 on native, superseded");
  see(".notice", "Superseded");
  EXPECT_THAT(browser->text("main"), AllOf(HasSubstr("1 new crash"), HasSubstr("by first")));
  go("/comparisons");
  see(".entries", "#1");
  EXPECT_THAT(browser->text(".entries"), AllOf(HasSubstr("bert:int8"), HasSubstr("rerun by second"),
                                               HasSubstr(crowded_report().reason)));
}

TEST_F(WithStoredReports, TheCasesFollowAJobAreFoundBySymptomOrIdAndKeepTheirFilters) {
  api.submit({{"targets", {"native", "x86-64"}}});
  const auto first = lease();
  go("/comparisons/1/cases");
  see("main", "No cases yet");
  deliver(first, eventful_report());
  see("#count", "5 cases");
  deliver(lease(), eventful_report());
  see("#count", "10 cases");
  EXPECT_THAT(browser->text("[name=show]"), HasSubstr("All cases (10)"));
  for (const auto* words : {"SIGSEGV+jit_brgemm", "crash-1"}) {
    go(std::string("/comparisons/1/cases?q=") + words);
    see("#count", "2 cases");
  }

  go("/comparisons/1/cases?finding=slower-1");
  browser->click("[name=job] [value=native]");
  see("#count", "1 case");
  browser->click("[data-chip=finding] a");
  see("#count", "5 cases");
}

TEST_F(WithStoredReports, TheSummaryGivesEachCasesCallsAndBisectsOneFinding) {
  api.submit();
  auto report = eventful_report();
  report.cases[2].id = report.findings[0].case_id = report.findings[0].cases[0] = "--eltwise 64";
  deliver(lease(), report);
  go("/comparisons/1");
  browser->click("//summary[starts-with(., 'Each case')]");
  see(".calls", "3 × 1.00 ms = 3.00 ms");
  EXPECT_THAT(browser->text(".calls"), HasSubstr("3 × 2.00 ms = 6.00 ms"));
  browser->click("[value=crash-1] ~ button");
  see("main", "What was asked");
  EXPECT_EQ(api.get("searches/2")["submission"]["cases"], json({"--eltwise 64"}));
}

TEST_F(WithStoredReports, TheHistoryHasAWorkloadThatBrokeAndKnowsOtherSpellings) {
  auto report = quiet_report();
  report.workloads[0] = {{"bert:f32:1"}, "bert", report.workloads[0].uses};
  report.cases[0].sides.candidate = side(core::Status::crashed);
  report.findings = {
      {.kind = core::Kind::crash, .case_id = "--eltwise 8", .cases = {"--eltwise 8"}}};
  api.submit();
  deliver(lease(), report);
  await_history("?workload=bert:f32:1", "1 comparison");
  go("/history?workload=BERT");
  see("main", "ok → crashed");
  go("/history?case=benchdnn+--softmax++--dir=FWD_D+8x8");
  see("main", "1 comparison");
  go("/history?q=--softmax+--dir=FWD_D+8x8");
  see(".list", "8x8");
}

}  // namespace
}  // namespace upgate::test
