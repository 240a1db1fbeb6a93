#pragma once
#include <fmt/core.h>

#include "tests/support/reports.hpp"

namespace upgate::test {

// As many findings as a major upgrade has: 30 crashes, 90 slowdowns of which the small ones block,
// and a change of the API.
inline core::Report crowded_report() {
  using core::Kind;
  auto report = quiet_report();
  report.verdict = core::Verdict::fail;
  report.reason = "your workloads are not affected; elsewhere: 30 new crashes, 5 slowdowns";
  report.not_tested = {{"bf16", "no such CPU"}};
  for (int index = 0; index < 120; ++index) {
    const auto id = fmt::format("--lrn {}", index);
    report.cases.push_back({{id}});
    auto& finding =
        report.findings.emplace_back(core::Finding{.kind = index < 30 ? Kind::crash : Kind::slower,
                                                   .id = fmt::format("id-{}", index),
                                                   .blocking = index < 35,
                                                   .case_id = id,
                                                   .reproducer = "upgate compare --case " + id,
                                                   .cases = {id}});
    if (index >= 30) finding.growth = index == 77 ? 1213.4 : index / 10.0;
  }
  report.findings.push_back({.kind = Kind::api, .id = "api", .summary = "78 functions removed"});
  core::number_findings(report);
  return report;
}

}  // namespace upgate::test
