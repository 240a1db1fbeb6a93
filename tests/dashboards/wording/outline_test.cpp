#include "dashboards/wording/outline.hpp"

#include <rapidcheck.h>

#include "dashboards/html/views.hpp"
#include "dashboards/markdown/documents.hpp"
#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "tests/support/common.hpp"
#include "tests/support/crowded_report.hpp"

namespace upgate::test {
namespace {

TEST(Outline, HoldsEveryCauseAndFoldsNoneBehindASmallerOrLesserOne) {
  EXPECT_TRUE(rc::check([] {
    auto report = crowded_report();
    for (auto& finding : report.findings) {
      finding.blocking = *rc::gen::arbitrary<bool>();
      if (finding.growth) finding.growth = 1 + *rc::gen::inRange(1, 1000) / 10.0;
      if (*rc::gen::inRange(0, 5) == 0) finding.reach.workloads = {"model"};
    }
    const auto review = review_with(report);
    const auto groups = groups_of(review);
    const auto most = *rc::gen::inRange<std::size_t>(12, 60);
    std::size_t lines = 0;
    std::size_t causes = 0;
    for (const auto& section : dashboards::outline_of(review, groups, most)) {
      lines += section.lines.size();
      for (const auto line : section.lines) {
        causes += line.size();
        for (const auto& folded : line) {
          RC_ASSERT((folded.rank() == line.front().rank()));
          RC_ASSERT(folded.magnitude().value_or(1) <= line.front().magnitude().value_or(1));
        }
      }
    }
    RC_ASSERT(lines == most && causes == report.findings.size());
  }));
}

TEST(Outline, TheTerminalTheCommentAndThePageFitItOnAScreenAndAgree) {
  const auto review = review_with(crowded_report());
  const auto text = dashboards::terminal_text(review, {.is_kept = true, .columns = 100});
  EXPECT_LE(std::ranges::count(text, '\n'), 50);
  for (const auto& line : util::split(text, '\n')) EXPECT_LE(dashboards::code_points(line), 100U);
  const auto comment = dashboards::markdown(review);
  const auto above_folds = comment.substr(0, comment.find("<details>"));
  EXPECT_LE(std::ranges::count(above_folds, '\n'), 45);

  for (const auto& output : {text, above_folds, dashboards::html_file(review)}) {
    std::size_t at = 0;
    for (const auto* next :
         {"your workloads are not affected", "model", "Elsewhere in the library", "crash", "3.4×",
          "1,210×", " smaller", "78 functions removed", "Not tested"})
      ASSERT_NE(at = output.find(next, at), std::string::npos) << next << '\n' << output;
  }
  EXPECT_THAT(dashboards::terminal_text(review, {.is_full = true}),
              AllOf(HasSubstr("upgate compare --case --lrn 119"), Not(HasSubstr("smaller]"))));
}

TEST(Outline, ASmallReportHasRoomForItsReproducers) {
  EXPECT_THAT(dashboards::terminal_text(review_with(eventful_report()), {}),
              HasSubstr(eventful_report().findings[0].reproducer));
}

TEST(Outline, AWorkloadsSlowdownIsExplainedByItsLayers) {
  auto report = eventful_report();
  report.findings = {{.kind = core::Kind::slower, .workload = formula}};
  const auto review = review_with(report);
  EXPECT_THAT(dashboards::terminal_text(groups_of(review).at(0)), HasSubstr("stem ×3"));
}

TEST(Outline, ACaseThatTwoCausesShareIsGainedOnce) {
  auto report = quiet_report();
  const auto gained = [](const char* id, const Strings& cases) {
    return core::Finding{
        .kind = core::Kind::unsupported, .origin = core::Origin::fixed, .id = id, .cases = cases};
  };
  report.findings = {gained("a", {"--lrn 1", "--lrn 2"}), gained("b", {"--lrn 2", "--lrn 3"})};
  core::number_findings(report);
  const auto review = review_with(report);
  EXPECT_THAT(dashboards::also_text(review, groups_of(review)), StartsWith("3 cases gained"));
}

TEST(Outline, ACauseHasOneNumberAndOneLineWhicheverJobsShowIt) {
  auto other = eventful_report();
  other.findings[0].id = other.findings[0].cause = "crash-2";
  const core::Review review{.outcomes = {{"a", "a", eventful_report()}, {"b", "b", other}}};
  const auto groups = groups_of(review);
  std::map<std::string, std::set<int>> numbers;
  for (const auto& group : groups) numbers[group.id()].insert(group.number);
  EXPECT_THAT(numbers["slower-1"], testing::SizeIs(1));
  EXPECT_NE(numbers["crash-1"], numbers["crash-2"]);
  const auto sections = dashboards::outline_of(review, groups, 50);
  ASSERT_EQ(sections.at(0).lines.size(), 1U);
  EXPECT_EQ(dashboards::folded_text(sections[0].lines[0]), "also on 1 other job");
  EXPECT_EQ(sections.at(1).lines.size(), 2U);
}

}  // namespace
}  // namespace upgate::test
