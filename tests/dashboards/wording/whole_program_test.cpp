#include "dashboards/wording/whole_program.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(WholeProgram, GainsOnlyInTheShareThatOneDnnHad) {
  core::WorkloadFacts facts{.recorded = core::Provenance{.version = "3.7.2"}};
  EXPECT_EQ(dashboards::whole_program_text(facts, 2), "") << "a log alone does not tell the share";
  facts.recorded = {.share = 0.04, .share_once_started = 0.5};
  EXPECT_THAT(dashboards::whole_program_text(facts, 2),
              AllOf(HasSubstr("4.0 % of the recorded run"), HasSubstr("1.02× or 1.33×")));
  EXPECT_THAT(dashboards::whole_program_text(facts), Not(HasSubstr("×")));
}

}  // namespace
}  // namespace upgate::test
