#pragma once
#include "analysis/verdict/verdict.hpp"
#include "core/config/config.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {

// Judges a report that starts out quiet.
class Judging : public testing::Test {
 protected:
  // The verdict and each finding, such as "fail: new crash!", where "!" blocks.
  std::string judged() {
    report.not_tested.clear();
    analysis::judge(report);
    auto text = name_of(report.verdict) + std::string(":");
    for (const auto& finding : report.findings) {
      text += std::string(" ") + name_of(finding.origin) + " " + name_of(finding.kind) +
              (finding.blocking ? "!" : "");
    }
    return text;
  }

  std::string judged_by(const std::string& policy) {
    report.policy = core::parse_config(policy, "upgate.toml").policy;
    return judged();
  }

  core::Report report = quiet_report();
};

}  // namespace upgate::test
