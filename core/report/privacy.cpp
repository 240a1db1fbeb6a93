#include "core/report/privacy.hpp"

#include <fmt/core.h>

#include <set>

#include "util/text.hpp"

namespace upgate::core {
namespace {

constexpr auto private_id_mark = "-private-";

// The usual id is a digest of the case, so trying likely shapes could reveal the case.
Finding public_finding(const Finding& finding, Strings command, std::size_t number) {
  if (!finding.targets.empty()) {
    if (const auto flag = std::ranges::find(command, "--target"); command.end() - flag > 1)
      command.erase(flag, flag + 2);
    util::append(command, {"--target", finding.targets.front()});
  }
  util::append(command, {"--workload", finding.workload});
  const auto id = fmt::format("{}{}{}", name_of(finding.kind), private_id_mark, number);
  Finding kept{.kind = finding.kind,
               .origin = finding.origin,
               .id = finding.case_id.empty() ? finding.id : id,
               .blocking = finding.blocking,
               .workload = finding.workload,
               .reproducer = util::shell_line(command),
               .growth = finding.growth,
               .accepted = finding.accepted,
               .cause = id,
               .implementation = finding.implementation,
               .targets = finding.targets,
               .reach = finding.reach,
               .number = finding.number};
  Strings phrases;
  if (finding.is_of_speed() || finding.is(Category::fallback)) {
    phrases.push_back(finding.summary);
  } else if (const auto& symptom = finding.symptom) {
    kept.symptom = {.kind = symptom->kind,
                    .phase = symptom->phase,
                    .kernel = symptom->kernel,
                    .exit = symptom->exit};
    phrases.push_back(util::trim(fmt::format("{} in {} {}", symptom->name(),
                                             name_of(symptom->phase), finding.implementation)));
  }
  phrases.emplace_back(finding.case_id.empty() ? "the details are private" : "the case is private");
  kept.summary = util::join(phrases, "; ");
  return kept;
}

// Of a finding whose workload is private.
bool is_private(const Finding& finding, const std::map<std::string, std::string>& hidden) {
  return finding.case_id.empty() || hidden.contains(finding.case_id);
}

Reach without(Reach reach, const std::set<std::string>& names) {
  for (auto* list : {&reach.workloads, &reach.seen_in, &reach.meets_trigger, &reach.same_kernel})
    std::erase_if(*list, [&](const std::string& name) { return names.contains(name); });
  return reach;
}

WorkloadResult public_workload(const WorkloadResult& workload) {
  WorkloadResult kept{workload, workload.name};
  kept.facts.is_private = true;
  kept.is_affected = workload.is_affected;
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

std::vector<Reach> public_reaches(const Report& report) {
  const auto hidden = private_cases(report);
  std::set<std::string> names;
  for (const auto& workload : report.workloads) {
    if (workload.facts.is_private) names.insert(workload.name);
  }
  return util::map(report.findings, [&](const Finding& finding) {
    return names.contains(finding.workload) && is_private(finding, hidden)
               ? Reach{{finding.workload}, {finding.workload}}
               : without(finding.reach, names);
  });
}

Report public_part(Report report) {
  const auto hidden = private_cases(report);
  for (std::size_t index = 0; auto& reach : public_reaches(report))
    report.findings[index++].reach = std::move(reach);
  std::set<std::string> names;
  for (auto& workload : report.workloads) {
    if (!workload.facts.is_private || workload.is_hidden()) continue;
    names.insert(workload.name);
    workload = public_workload(workload);
  }
  // A private workload's requirements are among the packages.
  if (!names.empty() && report.installs.candidate.is_environment) {
    for (const auto which : both) report.installs[which].packages.clear();
    for (const auto which : both) report.installs[which].origin.clear();
    report.scope = scope_of_environments(report.installs);
  }
  std::erase_if(report.cases, [&](const CaseResult& result) { return hidden.contains(result.id); });
  report.case_index.clear();

  std::map<std::string, std::string> public_causes;
  for (std::size_t number = 0; auto& finding : report.findings) {
    if (!names.contains(finding.workload)) continue;
    if (is_private(finding, hidden)) {
      const auto cause = finding.cause_or_id();
      finding = public_finding(finding, report.command, ++number);
      finding.cause = public_causes.try_emplace(cause, finding.cause).first->second;
    } else {
      finding.workload.clear();  // the case is public, but its use by this workload is not
    }
  }
  std::set<std::string> partly_tested;
  std::erase_if(report.not_tested, [&](const NotTested& entry) {
    if (!entry.private_workload.empty()) partly_tested.insert(entry.private_workload);
    return !entry.private_workload.empty();
  });
  for (const auto& name : partly_tested)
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

bool is_private_id(const std::string& id) { return util::contains(id, private_id_mark); }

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
