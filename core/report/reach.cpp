#include "core/report/reach.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cases/ranges/point.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

// A primitive, a direction and an implementation.
using Kernel = std::tuple<std::string, std::string, std::string>;

Kernel kernel_of(const std::string& line, const std::string& implementation) {
  return {cases::primitive_of(line), cases::gradient_of(line), implementation};
}

// The side whose kernel the finding is about.
Which side_of(const Finding& finding) {
  return (finding.origin == Origin::fixed) != finding.is(Category::refusal) ? Which::baseline
                                                                            : Which::candidate;
}

bool timing_rules_out(const Finding& finding, const CaseResult& result) {
  if (finding.kind == Kind::creation_time) return result.creation.not_slower() == true;
  return (finding.kind == Kind::slower || finding.kind == Kind::fallback) &&
         result.speed.not_slower() == true;
}

// One of the user's workloads, or all named cases.
class OwnWorkload {
 public:
  OwnWorkload(std::string name, bool is_command)
      : name_(std::move(name)), is_command_(is_command) {}

  void add(const CaseResult& result) {
    ids_.insert(result.id);
    by_primitive_[cases::primitive_of(result.id)].push_back({&result});
    for (const auto which : both)
      kernels_[which].insert(kernel_of(result.id, result.sides[which].implementation));
  }

  void add(const TracedProblem& traced) {
    for (const auto which : both) {
      for (const auto& name : util::split(traced.implementation[which], ','))
        kernels_[which].insert(kernel_of(traced.problem, util::trim(name)));
    }
  }

  [[nodiscard]] bool shows(const Finding& finding) const {
    if (finding.case_id.empty()) return finding.workload == name_;
    return std::ranges::any_of(finding.cases, [&](auto& id) { return ids_.contains(id); });
  }

  void add_reach(Finding& finding, const std::set<Kernel>& kernels, bool is_seen) {
    const bool runs_kernel = std::ranges::any_of(
        kernels, [&](auto& kernel) { return kernels_[side_of(finding)].contains(kernel); });
    const auto meeting = cases_meeting(finding);
    const bool is_triggered = std::ranges::any_of(
        meeting, [&](auto* result) { return !timing_rules_out(finding, *result); });
    const bool cannot_tell =
        runs_kernel && finding.is(Category::breakage) && (is_command_ || finding.triggers.empty());
    auto& reach = finding.reach;
    if (is_seen || is_triggered || cannot_tell) reach.workloads.push_back(name_);
    if (is_seen) reach.seen_in.push_back(name_);
    if (!meeting.empty()) reach.meets_trigger.push_back(name_);
    if (runs_kernel) reach.same_kernel.push_back(name_);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  struct OwnCase {
    const CaseResult* result = nullptr;
    std::optional<cases::Point> point;  // worked out when a trigger first needs it
  };

  std::vector<const CaseResult*> cases_meeting(const Finding& finding) {
    std::vector<const CaseResult*> meeting;
    for (const auto& trigger : finding.triggers) {
      for (auto& own : by_primitive_["--" + trigger.primitive]) {
        const auto& sides = own.result->sides;
        const auto& point =
            own.point ? *own.point
                      : own.point.emplace(cases::point_of(cases::parse_case(own.result->id)));
        if (trigger.is_met_by(point, finding.is_failure() ? sides[side_of(finding)].implementation
                                                          : implementation_text(sides)))
          meeting.push_back(own.result);
      }
    }
    return meeting;
  }

  std::string name_;
  bool is_command_;
  std::set<std::string_view> ids_;
  std::map<std::string, std::vector<OwnCase>> by_primitive_;
  Sides<std::set<Kernel>> kernels_;
};

std::vector<OwnWorkload> own_workloads(const Report& report) {
  std::vector<OwnWorkload> all;
  for (const auto& workload : report.without_suites()) {
    auto& own = all.emplace_back(workload.name, workload.facts.command.has_value());
    for (const auto& use : workload.uses) own.add(report.find_case(use.case_id));
    for (const auto& traced : workload.traced.value_or(Traced{}).problems) own.add(traced);
  }
  auto& named = all.emplace_back(Reach::named_cases, false);
  for (const auto& result : report.named_cases()) named.add(result);
  return all;
}

std::set<Kernel> kernels_of(const Report& report, const Finding& finding) {
  std::set<Kernel> kernels;
  for (const auto& id : finding.cases) {
    const auto& implementation = report.find_case(id).sides[side_of(finding)].implementation;
    if (!implementation.empty()) kernels.insert(kernel_of(id, implementation));
  }
  return kernels;
}

}  // namespace

bool has_own_workloads(const Report& report) {
  return !report.without_suites().empty() || !report.named_cases().empty();
}

void find_reach(const Report& report, std::vector<Finding>& findings) {
  auto workloads = own_workloads(report);
  auto of_this_cpu = std::views::filter(findings, [](auto& each) { return each.targets.empty(); });
  std::set<std::pair<std::string, std::string>> seen;  // each a cause and a workload
  for (const auto& finding : of_this_cpu) {
    for (const auto& own : workloads) {
      if (own.shows(finding)) seen.emplace(finding.cause_or_id(), own.name());
    }
  }
  for (auto& finding : of_this_cpu) {
    finding.reach = {};
    const auto kernels = kernels_of(report, finding);
    for (auto& own : workloads)
      own.add_reach(finding, kernels, seen.contains({finding.cause_or_id(), own.name()}));
  }
}

void mark_affected_workloads(Report& report) {
  for (auto& workload : report.workloads) {
    workload.is_affected = std::ranges::any_of(report.findings, [&](const Finding& finding) {
      return finding.is_worse() && util::has(finding.reach.workloads, workload.name);
    });
  }
}

}  // namespace upgate::core
