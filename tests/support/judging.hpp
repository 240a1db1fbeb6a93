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

inline core::Side failing(core::Status status, core::SymptomKind symptom,
                          const std::string& implementation = "jit") {
  auto found = side(status, implementation);
  found.symptom = {symptom, core::Phase::execute};
  if (symptom == core::SymptomKind::death) found.symptom.exit = "SIGSEGV";
  return found;
}

// The quiet report with a suite, to which a test adds cases.
class JudgingASuite : public Judging {
 protected:
  JudgingASuite() {
    report.command.insert(report.command.end(), {"--threads", "2"});
    report.checking = util::Seconds(1);
    report.workloads.push_back({{.id = "kernels"}, "kernels", {}, true});
  }

  core::CaseResult& add(const std::string& id, const core::Side& baseline,
                        const core::Side& candidate) {
    report.workloads.back().uses.push_back({id, 1, "table"});
    return report.cases.emplace_back(
        core::CaseResult{{id, {baseline, candidate}}, false, core::Depth::checked, true});
  }

  core::Side ok = side(core::Status::ok, "jit");
  core::Side on_reference = side(core::Status::ok, "ref:any");
  core::Side wrong = failing(core::Status::wrong, core::SymptomKind::value);
  core::Side crashed = failing(core::Status::crashed, core::SymptomKind::death);
};

}  // namespace upgate::test
