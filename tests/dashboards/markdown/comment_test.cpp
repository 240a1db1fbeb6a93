#include <cmark-gfm-core-extensions.h>
#include <rapidcheck.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "dashboards/markdown/documents.hpp"
#include "dashboards/wording/headline.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

// What GitHub's parser makes of it: its kinds of node in order, and the text outside code.
std::pair<std::string, std::string> rendered(const std::string& markdown) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::shared_ptr<cmark_parser> parser(cmark_parser_new(CMARK_OPT_FOOTNOTES),
                                             cmark_parser_free);
  for (const auto* name : {"table", "autolink", "strikethrough", "tasklist"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::shared_ptr<cmark_node> document(cmark_parser_finish(parser.get()), cmark_node_free);
  const std::shared_ptr<cmark_iter> walk(cmark_iter_new(document.get()), cmark_iter_free);
  std::pair<std::string, std::string> found;
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    auto* node = cmark_iter_get_node(walk.get());
    const std::string kind = cmark_node_get_type_string(node);
    if (kind == "text") found.second += cmark_node_get_literal(node) + std::string(" ");
    if (event == CMARK_EVENT_ENTER && kind != "text" && kind != "code") found.first += kind + " ";
  }
  return found;
}

// With the text wherever a log, a repository or a reviewer can put some.
core::Review review_saying(const std::string& text, int count = 1) {
  core::Review review{.verdict = core::Verdict::fail,
                      .commit = "1234567",
                      .link = "https://ci.example/r",
                      .bot = "upgate"};
  auto report = quiet_report();
  report.verdict = core::Verdict::fail;
  report.scope = report.cpu = report.workloads[0].name = text;
  report.workloads[0].speed = speed(core::Change::slower, 0.7, 0.8, 0.9);
  for (int index = 0; index < count; ++index) {
    for (const auto origin : {core::Origin::introduced, core::Origin::fixed, core::Origin::flaky})
      report.findings.push_back(
          {core::Kind::crash, origin, "id", false, text, text, text, "run " + text, {}, text});
    const auto own = text + std::string(index % 100, 'x');
    report.not_tested.push_back({own, text});
    review.remarks.push_back({"unreleased", core::Verdict::pass, text, {5, text}, text});
    review.subjects.push_back({text, {text, text}});
  }
  for (int index = 0; index < std::min(count, 50); ++index) {
    report.scope += "x";
    review.outcomes.push_back({"job" + std::to_string(index), "", report});
    review.outcomes.push_back({"other", "", {}, text});
  }
  return review;
}

TEST(Markdown, ItOpensWithTheVerdictAndOneLineAndKeepsWhatIsNotThisPrsApart) {
  auto arm = quiet_report();
  arm.verdict = core::Verdict::pass;
  arm.workloads[0].name = "resnet50";
  auto x86 = arm;
  arm.workloads[0].speed = speed(core::Change::faster, 1.66, 1.7, 1.74);
  arm.scope = "Performance only, as far as 2 cases can show.";
  x86.verdict = core::Verdict::fail;
  x86.reason = "1 new crash";
  x86.findings = {
      {core::Kind::crash, core::Origin::introduced, "crash-1", true, "", "--ip ic3", "SIGSEGV",
       "upgate compare a b"},
      {core::Kind::crash, core::Origin::pre_existing, "crash-2", false, "", "--ip ic5", "always"},
      {core::Kind::timeout, core::Origin::flaky, "timeout-3", false, "", "--ip ic7", "sometimes"}};
  x86.not_tested = {{"bf16", "this CPU lacks it"}};
  core::Review review{.verdict = core::Verdict::fail,
                      .outcomes = {{"x86-64", "", x86}, {"aarch64", "", arm}},
                      .link = "https://ci.example/r"};
  const auto text = dashboards::markdown(review);
  EXPECT_THAT(text, StartsWith("## ❌ FAIL\n\n**x86-64: 1 new crash**\n"));
  std::size_t at = 0;
  for (const auto* next :
       {"On aarch64: Performance only", "1.70× (1.66–1.74) faster", "<details>",
        "**blocks** (`crash-1`)", "upgate compare a b", "Not this PR's", "pre-existing crash",
        "flaky timeout", "<summary>Not tested", "On x86-64: **bf16**", "https://ci.example/r"})
    ASSERT_NE(at = text.find(next, at), std::string::npos) << next << '\n' << text;
}

TEST(Markdown, NoTextMentionsAnyoneOrChangesItsStructure) {
  const auto plain = rendered(dashboards::markdown(review_saying("plain"))).first;
  const std::vector<std::string> parts{"@team",
                                       "@",
                                       "#12",
                                       "GH-12",
                                       "!7",
                                       "~bug",
                                       "`",
                                       "```",
                                       "*",
                                       "**",
                                       "_",
                                       "~~",
                                       "|",
                                       "\\",
                                       "<img src=x>",
                                       "</details>",
                                       "<!--",
                                       "&#64;a",
                                       "[a](b)",
                                       "![",
                                       "[ ]",
                                       "[^1]",
                                       "http://a.example",
                                       "www",
                                       ".",
                                       "www.a.example",
                                       "a@b.example",
                                       ":tada:",
                                       "$x$",
                                       "\n",
                                       "\r",
                                       "\n\n# ",
                                       "\n/merge",
                                       "---",
                                       "1.",
                                       "-",
                                       " ",
                                       " ",
                                       "(",
                                       ")",
                                       "'",
                                       ":",
                                       "\xff",
                                       "\xE2\x80\xAE",
                                       "word",
                                       std::string(1, '\0')};
  static const std::regex live(R"([@#!~$&<\\`*]|:\w|GH-\d)");
  EXPECT_TRUE(rc::check([&] {
    const auto some = rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(parts));
    const auto text = *rc::gen::elementOf(parts) + util::join(*rc::gen::scale(0.2, some), "") +
                      "-" + *rc::gen::elementOf(parts);
    const auto [structure, words] = rendered(dashboards::markdown(review_saying(text)));
    RC_ASSERT(structure == plain);
    RC_ASSERT(!std::regex_search(words, live));
  }));
}

TEST(Markdown, ItFitsACommentWhateverTheReportsHoldAndKeepsItsEnd) {
  for (const auto& [piece, times] :
       {std::pair{"é", 150}, {"` @ ", 100}, {"word ", 30}, {"`", 2000}}) {
    std::string long_text;
    for (int count = 0; count < times; ++count) long_text += piece;
    const auto text = dashboards::markdown(review_saying(long_text, 30));
    EXPECT_LE(text.size(), dashboards::longest_markdown) << piece;
    EXPECT_THAT(text, AllOf(HasSubstr("more in the full report"), HasSubstr("Not tested"),
                            testing::EndsWith("`@upgate help`\n")));
    EXPECT_NO_THROW((void)nlohmann::json(text).dump()) << "it is not UTF-8";
  }
}

TEST(Comment, ItsHeadlineHasEachJobsCaveatsAndItsTableTheThreadsThatRan) {
  auto report = quiet_report();
  report.verdict = core::Verdict::pass;
  report.threads = 2;
  report.reason = "both sides loaded the same file";
  core::Review review{.verdict = core::Verdict::pass, .outcomes = {{"x86", "", report}}};
  report.installs = {{.threads = 1}, {.threads = 1}};
  report.reason = "both sides ran on 1 thread, not 2";
  review.outcomes.push_back({"pool", "", report});
  EXPECT_EQ(dashboards::headline(review),
            "x86: both sides loaded the same file. pool: both sides ran on 1 thread, not 2");
  EXPECT_THAT(dashboards::markdown(review), HasSubstr("not 2 | 1 thread |"));
}

}  // namespace
}  // namespace upgate::test
