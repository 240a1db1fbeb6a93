#include "analysis/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/costs.hpp"
#include "analysis/policy.hpp"
#include "core/digest.hpp"
#include "core/text.hpp"

namespace upgate::analysis {
using core::Change;
using core::Finding;
using core::Kind;
using core::Origin;
using core::Status;
namespace {

Kind kind_of(Status status) {
  if (status == Status::crashed) return Kind::crash;
  return status == Status::timeout ? Kind::timeout : Kind::unsupported;
}

std::string failure_text(core::Which which, const core::Side& side, const core::Failure& failure) {
  const auto* verb = failure.status == Status::crashed   ? "crashed"
                     : failure.status == Status::timeout ? "hung"
                                                         : "does not run it";
  const auto where = side.implementation.empty() ? "" : " (" + side.implementation + ")";
  return fmt::format("the {} {}: {}{}", name_of(which), verb, failure.detail, where);
}

std::optional<Finding> failure_of(const core::Sides<core::Side>& sides) {
  using core::Which;
  const auto& [baseline, candidate] = sides;
  const auto finding = [&](Which which, Origin origin, const core::Failure& failure) {
    return Finding{.kind = kind_of(failure.status),
                   .origin = origin,

                   .summary = failure_text(which, sides[which], failure)};
  };

  if (is_broken(candidate.status) ||
      (candidate.status == Status::unsupported && baseline.status == Status::ok)) {
    const bool before = is_broken(baseline.status) ||
                        (baseline.flaky && baseline.flaky->status == candidate.status);
    return finding(Which::candidate, before ? Origin::pre_existing : Origin::introduced,
                   {candidate.status, candidate.detail});
  }
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (const auto& flaky = sides[which].flaky) return finding(which, Origin::flaky, *flaky);
  }
  if (candidate.status == Status::ok &&
      (is_broken(baseline.status) || baseline.status == Status::unsupported)) {
    return finding(Which::baseline, Origin::fixed, {baseline.status, baseline.detail});
  }
  return std::nullopt;
}

std::vector<Finding> changes_of(const core::Result& result, const core::Thresholds& thresholds) {
  auto findings = find_costs(result, thresholds);
  if (const auto failure = failure_of(result.sides)) findings.push_back(*failure);
  const auto& speed = result.speed;
  if (speed.change != Change::faster && speed.change != Change::slower) return findings;

  auto summary = "speedup " + core::speedup_text(speed);
  if (!result.sides.candidate.implementation.empty())
    summary += ", " + core::implementation_text(result.sides);
  findings.push_back({.kind = speed.change == Change::slower ? Kind::slower : Kind::faster,
                      .summary = summary,
                      .growth = 1 / speed.speedup.value_or(1)});
  return findings;
}

std::string first_user(const core::Report& report, const std::string& case_id) {
  for (const auto& workload : report.workloads) {
    if (std::ranges::count(workload.uses, case_id, &core::Use::case_id) > 0) return workload.name;
  }
  return {};
}

class Collector {
 public:
  explicit Collector(const core::Report& report) : report_(report) {}

  // `selection` are the flags that reproduce it.
  void add(Finding finding, const std::string& subject, const std::vector<std::string>& selection) {
    finding.id = finding_id(finding.kind, subject);
    policy::apply(report_, finding);
    auto command = report_.command;
    command.insert(command.end(), selection.begin(), selection.end());
    finding.reproducer = core::shell_line(command);
    const std::tuple rank{!finding.blocking, finding.kind, finding.origin, !finding.case_id.empty(),
                          -std::abs(std::log(finding.growth.value_or(1)))};
    ranked_.emplace(rank, std::move(finding));
  }

  [[nodiscard]] std::vector<Finding> worst_first() const {
    std::vector<Finding> findings;
    findings.reserve(ranked_.size());
    for (const auto& [rank, finding] : ranked_) findings.push_back(finding);
    return findings;
  }

 private:
  const core::Report& report_;
  std::multimap<std::tuple<bool, Kind, Origin, bool, double>, Finding> ranked_;
};

void add_install_faults(Collector& collector, const core::Sides<core::InstallFacts>& installs) {
  const bool candidate_failed = installs.candidate.fault.has_value();
  const auto which = candidate_failed ? core::Which::candidate : core::Which::baseline;
  const auto& fault = installs[which].fault;
  if (!fault) return;
  const auto origin = !candidate_failed         ? Origin::fixed
                      : installs.baseline.fault ? Origin::pre_existing
                                                : Origin::introduced;
  collector.add({.kind = fault->kind,
                 .origin = origin,

                 .summary = fmt::format("the {} is unusable: {}", name_of(which), fault->summary)},
                "install", {"--no-timing"});
}

}  // namespace

std::string finding_id(Kind kind, const std::string& subject) {
  return fmt::format("{}-{}", name_of(kind), core::short_digest(subject));
}

std::vector<Finding> find_changes(const core::Report& report) {
  Collector collector(report);
  add_install_faults(collector, report.installs);
  const auto& thresholds = report.policy.thresholds;
  if (const auto size = find_size(report.installs, thresholds))
    collector.add(*size, "install", {"--no-timing"});
  for (const auto& workload : report.workloads) {
    for (auto& finding : changes_of(workload, thresholds)) {
      finding.workload = workload.name;
      collector.add(finding, workload.id, {"--workload", workload.name});
    }
  }
  for (const auto& result : report.cases) {
    for (auto& finding : changes_of(result, thresholds)) {
      finding.workload = first_user(report, result.id);
      finding.case_id = result.id;
      collector.add(finding, result.id, {"--case", result.id});
    }
  }
  return collector.worst_first();
}

}  // namespace upgate::analysis
