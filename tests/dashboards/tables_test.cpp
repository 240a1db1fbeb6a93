#include "dashboards/html/views.hpp"
#include "dashboards/markdown/documents.hpp"
#include "dashboards/terminal/report.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {

Strings all_forms_of(const core::Report& report) {
  const auto review = review_with(report);
  return {dashboards::terminal_text(report, false), dashboards::markdown(review),
          dashboards::html_file(review)};
}

TEST(Tables, EachFormShowsOtherCpusAndAFindingWhoseCaseTheReportLacks) {
  auto report = quiet_report();
  report.other_cpus = {{.target = "x86-64:zen4", .created = 5512, .fallbacks = 17}};
  report.findings = {{.kind = core::Kind::fallback,
                      .case_id = "--matmul 77x7:7x7",
                      .cases = {"--matmul 77x7:7x7"},
                      .targets = {"x86-64:zen4"}}};
  EXPECT_THAT(all_forms_of(report),
              testing::Each(AllOf(HasSubstr("5,512"), HasSubstr("created, and not executed"),
                                  HasSubstr("Seen in creation for other CPUs"))));
}

TEST(Tables, InstructionsAreGivenByChangeOfKernelAndNeverAsSpeed) {
  auto report = quiet_report();
  report.emulated = true;
  report.timing.reset();
  auto& [before, after] = report.cases[0].sides;
  after.implementation = "jit:sve_512";
  before.instructions = 8'000'000;
  after.instructions = 1'000'000;
  EXPECT_THAT(all_forms_of(report),
              testing::Each(AllOf(HasSubstr("counted only in part"), HasSubstr("8.00× fewer"),
                                  HasSubstr("3 calls: relu"), HasSubstr("They are not time"))));
}

}  // namespace
}  // namespace upgate::test
