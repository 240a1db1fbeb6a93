#include "runners/explore/report_builder.hpp"

#include "util/ranges.hpp"

namespace upgate::runners {

bool ReportBuilder::has(const std::string& id) const {
  return util::has(cases, id, &cases::Case::id);
}

core::CaseResult& ReportBuilder::add(const cases::Case& added) {
  cases.push_back(added);
  report.workloads.at(workload).uses.push_back({.case_id = added.id, .calls = 1, .layer = "found"});
  return report.cases.emplace_back(
      core::CaseResult{{.id = added.id}, false, core::Depth::checked, true});
}

}  // namespace upgate::runners
