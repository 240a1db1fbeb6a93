#include "server/bot/pull_state.hpp"
#include "server/nightly/state.hpp"
#include "tests/support/arbitrary.hpp"

namespace upgate::test {

// A validation is stored before any job has run. The verdict and the acceptances are judged anew
// from the jobs' reports, the link and the bot's name come from the server's settings, and the
// inquiries from the pull request's state.
template <>
void constrain(core::Review& value) {
  UnstoredReset().unstored(value.verdict, value.link, value.bot, value.inquiries);
  for (auto& remark : value.remarks) remark.accepted.clear();
  // Only runners and the command line set these marks of privacy, and never a validation.
  for (auto& each : value.not_tested) each.private_workload.clear();
  for (auto& outcome : value.outcomes) outcome.is_obstacle_private = false;
  // An outcome's job and report are looked up through the validation's comparisons.
  for (auto& outcome : value.outcomes) UnstoredReset().unstored(outcome.run, outcome.report);
}

namespace {

constexpr auto as_stored = [](const auto& value) { return server::to_json(value); };

TEST(RoundTrip, OfAPullRequestsState) {
  expect_round_trips<server::PullState>(as_stored, server::parse_pull_state);
}

TEST(RoundTrip, OfAValidation) {
  expect_round_trips<server::Validation>(as_stored, server::parse_validation);
}

TEST(RoundTrip, OfANightlysState) {
  expect_round_trips<server::NightlyState>(as_stored, server::parse_nightly_state);
}

}  // namespace
}  // namespace upgate::test
