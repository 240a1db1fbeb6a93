// Every form that anyone may read, over generated reports.
#include "core/report/privacy.hpp"

#include "analysis/search/bisection.hpp"
#include "analysis/search/recommendation.hpp"
#include "analysis/verdict/verdict.hpp"
#include "core/report/history.hpp"
#include "core/report/json.hpp"
#include "dashboards/html/views.hpp"
#include "dashboards/markdown/documents.hpp"
#include "dashboards/terminal/report.hpp"
#include "tests/support/common.hpp"
#include "tests/support/random_reports.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

core::Bisection bisection_of(const core::Report& report) {
  analysis::ListedSteps steps;
  core::Bisection found;
  for (const auto& suspect : steps.add_step(report, {"debian:a", "debian:b"}))
    found.changes.push_back({.finding = suspect.finding, .is_private = suspect.is_private});
  steps.conclude(found);
  return found;
}

std::map<std::string, std::string> public_outputs(const core::Report& whole) {
  const auto review = core::public_part(
      core::Review{.verdict = whole.verdict, .outcomes = {{"native", "native", whole}}});
  const auto report = review.outcomes[0].report.value_or(core::Report{});
  // Searches work on reports that were stored.
  const auto stored = core::parse_report(core::to_json(whole));
  const auto bisection = core::public_part(bisection_of(stored));
  const auto recommendation = analysis::recommend({"debian:a"}, {{{"debian:b"}, true, stored}}, {});
  std::string series;
  for (const auto& [each, point] : core::points_of(report)) series += each.name + "\n";
  return {{"text", dashboards::terminal_text(report, false)},
          {"JSON", core::to_json(report)},
          {"overview", core::overview_json(report)},
          {"comment", dashboards::markdown(review)},
          {"HTML and its exports", dashboards::html_file(review)},
          {"history", series},
          {"bisection", core::to_json(bisection) + dashboards::terminal_text(bisection, false) +
                            util::join(dashboards::markdown_entries(bisection), "")},
          {"recommendation",
           core::to_json(recommendation) + dashboards::terminal_text(recommendation, false)}};
}

TEST(GeneratedReports, NoPublicOutputHoldsAPrivateShape) {
  RandomReports reports(2);
  int with_secrets = 0;
  for (int number = 0; number < 1000; ++number) {
    auto report = reports.next();
    analysis::judge(report);
    if (!util::contains(core::to_json(report), RandomReports::secret)) continue;
    ++with_secrets;
    for (const auto& [name, text] : public_outputs(report))
      ASSERT_THAT(text, Not(HasSubstr(RandomReports::secret))) << name << " of " << number;
  }
  EXPECT_GT(with_secrets, 200);
}

}  // namespace
}  // namespace upgate::test
