#include "core/protocol/job.hpp"
#include "core/report/json.hpp"
#include "tests/support/arbitrary.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {

// Of a command only what a verdict needs is stored, and of a policy only the file's name.
template <>
void constrain(core::Command& value) {
  value = {.run = value.run,
           .is_timed = value.is_timed,
           .metric = value.metric,
           .benchmark_json = value.benchmark_json};
}

template <>
void constrain(core::Policy& value) {
  value = {.file = value.file};
}

template <>
void constrain(core::WorkloadResult& value) {
  if (value.facts.command) return;
  UnstoredReset().unstored(value.logs, value.kernels, value.metric, value.traced, value.agreement);
}

template <>
void constrain(core::Report& value) {
  for (auto& result : value.cases) result.id += " of no workload";
  for (auto& workload : value.workloads) {
    workload.is_suite = false;
    if (workload.facts.command && !workload.speed.change) workload.facts.command->is_timed = false;
    for (const auto& use : workload.uses) value.cases.push_back({{use.case_id}});
  }
  for (auto& finding : value.findings) {
    finding.number = std::max(finding.number, 1);
    if (!finding.case_id.empty()) value.cases.push_back({{finding.case_id}});
    for (const auto& id : finding.cases) value.cases.push_back({{id}});
  }
  for (auto& result : value.cases) {
    for (auto* side : {&result.sides.baseline, &result.sides.candidate})
      side->refusal = side->refusal.value_or(core::protocol::Refusal::missing);
  }
  for (auto& caveat : value.caveats) caveat += " that no doubt quotes";
}

template <>
void constrain(core::Transition& value) {
  auto& finding = value.finding;
  UnstoredReset().unstored(finding.id, finding.blocking, finding.accepted, finding.cause,
                           finding.benchdnn, finding.implementation, finding.symptom,
                           finding.triggers, finding.networks, finding.targets, finding.reach,
                           finding.number);
}

// What the API would refuse, or change, is never stored.
template <>
void constrain(core::Submission& value) {
  value.isa = util::lower(value.isa);
  value.nightly = util::lower(value.nightly);
  if (value.budget) value.budget = util::Seconds(1 + std::fmod(value.budget->count(), 100));
  if (value.exploring)
    value.exploring = util::Seconds(1 + std::fmod(value.exploring->count(), 100));
  value.specs = {"old" + value.specs.baseline, "new" + value.specs.candidate};
  value.versions = {value.specs.baseline, value.specs.candidate};
  for (auto* texts : {&value.workloads, &value.cases, &value.targets, &value.cmake_options,
                      &value.required, &value.revisited})
    std::ranges::transform(*texts, texts->begin(), util::trim);
  for (auto* text :
       {&value.isa, &value.nightly, &value.attachment, &value.acls.baseline, &value.acls.candidate})
    *text = util::trim(*text);
}

template <>
void constrain(core::RunnerFacts& value) {
  for (auto* text : {&value.id, &value.name, &value.architecture}) text->insert(0, "x");
  for (auto* texts : {&value.isas, &value.labels})
    std::ranges::transform(*texts, texts->begin(), util::trim);
  value.cpu = util::trim(value.cpu);
}

template <>
void constrain(core::Abandonment& value) {
  value.reason = "x" + util::printable(value.reason);
}

namespace {

constexpr auto as_json = [](const auto& value) { return core::to_json(value); };

TEST(RoundTrip, OfAReport) {
  const auto stored_part = [](const std::string& text) {
    auto report = core::parse_report(text);
    report.case_index.clear();
    return report;
  };
  expect_round_trips<core::Report>(as_json, stored_part);
  expect_round_trips<core::Report>(core::to_compact_json, stored_part);
}

TEST(RoundTrip, OfOneCaseOutOfAReport) {
  expect_round_trips<core::CaseResult>(
      [](const core::CaseResult& result) {
        core::Report report;
        report.cases = {result, result};
        report.cases[0].id += " comes first";
        return result.id + '\0' + core::to_json(report);
      },
      [](const std::string& text) {
        const auto parts = util::split(text, '\0');
        return core::parse_case_result(parts[1], parts[0]).value_or(core::CaseResult{});
      });
}

TEST(RoundTrip, OfSearches) {
  expect_round_trips<core::Bisection>(as_json, core::parse_bisection);
  expect_round_trips<core::Recommendation>(as_json, core::parse_recommendation);
}

TEST(RoundTrip, OfWhatServersAndRunnersSend) {
  expect_round_trips<core::Submission>(as_json, core::parse_stored);
  expect_round_trips<core::Attachment>(as_json, core::parse_attachment);
  expect_round_trips<core::RunnerFacts>(as_json, core::parse_runner);
  expect_round_trips<core::Assignment>(as_json, core::parse_assignment);
  expect_round_trips<core::Abandonment>(as_json, core::parse_abandonment);
}

TEST(RoundTrip, NamesAMemberThatIsLost) {
  const core::Commit commit{"1a2b", "Fix it", true};
  EXPECT_EQ(difference(commit, {"1a2b", "Fix it"}), "value: member 3 of upgate::core::Commit; ");
}

TEST(StoredReport, KnowsWhichCasesOnlyASuiteHas) {
  const core::Report report{.workloads = {{{}, "kernels", {{"own"}, {"shared"}, {"named"}}, true},
                                          {{}, "model", {{"shared"}}}},
                            .cases = {{{"own"}}, {{"shared"}}, {{"named"}, true}}};
  std::vector<bool> of_suite;
  for (const auto& result : core::parse_report(core::to_json(report)).cases)
    of_suite.push_back(result.of_suite);
  EXPECT_THAT(of_suite, ElementsAre(true, false, false));
}

TEST(StoredReport, WithoutAVerdictIsNoReport) {
  for (const auto* text : {"{}", "[]", R"({"verdict": null})", R"({"verdict": "fine"})"})
    EXPECT_THROW((void)core::parse_report(text), util::InputError) << text;
}

}  // namespace
}  // namespace upgate::test
