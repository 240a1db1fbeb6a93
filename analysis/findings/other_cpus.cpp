#include "analysis/findings/findings.hpp"

namespace upgate::analysis {

core::OtherCpu summary_for_other_cpu(const core::Report& report) {
  core::OtherCpu cpu{.target = report.target,
                     .isa = report.isa,
                     .created = std::ranges::count_if(report.cases, &core::Result::is_only_created),
                     .switched = std::ranges::count_if(report.cases, &core::Result::has_switched)};
  for (auto& finding : find_changes(report)) {
    if (!finding.is_defect()) continue;
    const bool is_refusal = finding.is(core::Category::refusal);
    if (finding.origin == Origin::fixed && !is_refusal) cpu.fixed += std::ssize(finding.cases);
    if (!finding.is_worse()) continue;
    (is_refusal             ? cpu.lost
     : finding.is_failure() ? cpu.broken
                            : cpu.fallbacks) += std::ssize(finding.cases);
    finding.targets = {report.target};
    cpu.findings.push_back(std::move(finding));
  }
  return cpu;
}

}  // namespace upgate::analysis
