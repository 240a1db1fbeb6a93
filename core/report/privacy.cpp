#include "core/report/privacy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "util/text.hpp"

namespace upgate::core {
namespace {

// An id is a digest of the case, and so could be guessed from likely shapes.
Finding public_finding(const Finding& finding, std::vector<std::string> command,
                       std::size_t number) {
  command.insert(command.end(), {"--workload", finding.workload});
  const auto id = fmt::format("{}-private-{}", name_of(finding.kind), number);
  Finding kept{.kind = finding.kind,
               .origin = finding.origin,
               .id = finding.case_id.empty() ? finding.id : id,
               .blocking = finding.blocking,
               .workload = finding.workload,
               .reproducer = util::shell_line(command),
               .growth = finding.growth,
               .accepted = finding.accepted,
               .cause = id,
               .implementation = finding.implementation};
  std::vector<std::string> phrases;
  if (finding.is_of_speed() || finding.kind == Kind::fallback) {
    phrases.push_back(finding.summary);
  } else if (const auto& symptom = finding.symptom) {
    kept.symptom = {symptom->name, symptom->step, symptom->kernel};
    phrases.push_back(util::trim(
        fmt::format("{} in {} {}", symptom->name, symptom->step, finding.implementation)));
  }
  phrases.emplace_back(finding.case_id.empty() ? "the details are private" : "the case is private");
  kept.summary = util::join(phrases, "; ");
  return kept;
}

WorkloadResult public_workload(const WorkloadResult& workload) {
  WorkloadResult kept{workload, workload.name};
  kept.facts.is_private = true;
  kept.metric = workload.metric;
  for (const auto which : both) kept.sides[which] = {.status = workload.sides[which].status};
  return kept;
}

}  // namespace

std::map<std::string, std::string> private_cases(const Report& report) {
  std::map<std::string, std::string> owners;
  for (const bool adding : {true, false}) {
    for (const auto& workload : report.workloads) {
      if (workload.facts.is_private != adding) continue;
      for (const auto& use : workload.uses) {
        if (adding && !report.find_case(use.case_id).named)
          owners.emplace(use.case_id, workload.name);
        if (!adding) owners.erase(use.case_id);
      }
    }
  }
  return owners;
}

Report public_part(Report report) {
  const auto hidden = private_cases(report);
  std::set<std::string> names;
  for (auto& workload : report.workloads) {
    if (!workload.facts.is_private || workload.is_hidden()) continue;
    names.insert(workload.name);
    workload = public_workload(workload);
  }
  std::erase_if(report.cases, [&](const CaseResult& result) { return hidden.contains(result.id); });
  report.case_index.clear();

  for (std::size_t number = 0; auto& finding : report.findings) {
    if (!names.contains(finding.workload)) continue;
    if (finding.case_id.empty() || hidden.contains(finding.case_id)) {
      finding = public_finding(finding, report.command, ++number);
    } else {
      finding.workload.clear();  // the case is known, but not that this workload has it
    }
  }
  std::set<std::string> with_gaps;
  std::erase_if(report.not_tested, [&](const NotTested& gap) {
    if (!gap.private_workload.empty()) with_gaps.insert(gap.private_workload);
    return !gap.private_workload.empty();
  });
  for (const auto& name : with_gaps)
    report.not_tested.push_back({"some or all of " + name, "the details are private"});
  return report;
}

Review public_part(Review review) {
  for (auto& outcome : review.outcomes) {
    if (outcome.report) outcome.report = public_part(std::move(*outcome.report));
    if (outcome.is_obstacle_private) outcome.obstacle = "the details are private";
  }
  return review;
}

void drop_traces(Result& result) {
  for (const auto which : both) {
    result.sides[which].trace.clear();
    result.sides[which].symptom.trace.clear();
    if (auto& flaky = result.sides[which].flaky) flaky->symptom.trace.clear();
  }
}

void drop_traces(Report& report) {
  for (auto& workload : report.workloads) drop_traces(workload);
  for (auto& result : report.cases) drop_traces(result);
  for (auto& finding : report.findings) {
    if (finding.symptom) finding.symptom->trace.clear();
  }
}

}  // namespace upgate::core
