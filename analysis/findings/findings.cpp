#include "analysis/findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/verdict/policy.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

std::vector<Finding> changes_of(const core::Result& result, core::Depth depth,
                                const core::Thresholds& thresholds,
                                const std::optional<Finding>& failure) {
  auto findings =
      depth == core::Depth::timed ? find_costs(result, thresholds) : std::vector<Finding>{};
  for (const auto& found : {failure, fallback_of(result), find_lost_accuracy(result),
                            find_cache_miss(result), find_resized_buffer(result.sides)}) {
    if (found) findings.push_back(*found);
  }
  const auto& speed = result.speed;
  if (depth != core::Depth::timed || !speed.has_changed()) return findings;

  auto summary = "speedup " + core::speedup_text(speed);
  if (!result.sides.candidate.implementation.empty())
    summary += ", " + core::implementation_text(result.sides);
  findings.push_back({.kind = speed.change == Change::slower ? Kind::slower : Kind::faster,
                      .summary = summary,
                      .growth = 1 / speed.speedup.value_or(1)});
  return findings;
}

// The environment makes benchdnn run as the worker did.
std::string benchdnn_line(const core::Report& report, const core::CaseResult& result,
                          const Finding& finding) {
  Strings words{fmt::format("OMP_NUM_THREADS={}", result.threads.value_or(report.threads))};
  if (util::has(report.command, "--isa"))
    words.push_back("DNNL_MAX_CPU_ISA=" + util::upper(report.isa));
  words.emplace_back(finding.benchdnn_program());
  return util::join(words, " ") + " " + util::shell_line(cases::benchdnn_words(result.id));
}

class Collector {
 public:
  explicit Collector(const core::Report& report) : report_(report) {}

  // `selection` holds the flags that select the finding's case or workload in a reproducer.
  void add(Finding finding, const std::string& subject, const Strings& selection,
           const core::CaseResult* result = nullptr) {
    const bool merges = result != nullptr && result->of_suite && !finding.cause.empty();
    finding.cause = finding_id(
        finding.kind, finding.cause.empty() ? subject : name_of(finding.origin) + finding.cause);
    finding.id = merges ? finding.cause : finding_id(finding.kind, subject);
    policy::apply(report_, finding);
    finding.reproducer = report_.reproducer(selection, result);
    if (merges) {
      const auto [first, is_new] =
          merged_.try_emplace({finding.id, finding.accepted}, findings_.size());
      if (!is_new) return findings_[first->second].cases.push_back(finding.case_id);
    }
    findings_.push_back(std::move(finding));
  }

  [[nodiscard]] std::vector<Finding> worst_first() {
    std::ranges::stable_sort(findings_, {}, [](const Finding& finding) {
      return std::tuple(!finding.blocking, finding.kind, finding.origin, !finding.case_id.empty(),
                        -std::abs(std::log(finding.growth.value_or(1))),
                        -std::ssize(finding.cases));
    });
    return std::move(findings_);
  }

 private:
  const core::Report& report_;
  std::vector<Finding> findings_;
  std::map<std::pair<std::string, std::string>, std::size_t> merged_;
};

// For each case, the first model that uses it, or else the suite.
std::map<std::string, std::string> first_users(const core::Report& report) {
  std::map<std::string, std::string> users;
  for (const bool suites : {false, true}) {
    for (const auto& workload : report.workloads) {
      if (workload.is_suite != suites) continue;
      for (const auto& use : workload.uses) users.emplace(use.case_id, workload.name);
    }
  }
  return users;
}

void add_install_faults(Collector& collector, const core::Sides<core::InstallFacts>& installs) {
  const bool candidate_failed = installs.candidate.fault.has_value();
  const auto which = candidate_failed ? Which::candidate : Which::baseline;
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
  return fmt::format("{}-{}", name_of(kind), util::short_digest(subject));
}

std::vector<Finding> find_changes(const core::Report& report) {
  Collector collector(report);
  add_install_faults(collector, report.installs);
  const auto& thresholds = report.policy.thresholds;
  if (const auto size = find_size(report.installs, thresholds))
    collector.add(*size, "install", {"--no-timing"});
  if (const auto change = report.api ? find_api_change(*report.api) : std::nullopt)
    collector.add(*change, "install", {"--api"});
  for (const auto& workload : report.workloads) {
    const auto failure = workload.facts.command ? command_failure(workload)
                                                : failure_of(workload.id, workload.sides);
    auto selection = workload.facts.flags;
    selection.insert(selection.begin(), {"--workload", workload.name});
    for (auto& finding : changes_of(workload, core::Depth::timed, thresholds, failure)) {
      finding.workload = workload.name;
      collector.add(finding, workload.id, selection);
    }
  }
  auto users = first_users(report);
  for (const auto& result : report.cases) {
    if (is_left_out_of_build(result)) continue;
    for (auto& finding :
         changes_of(result, result.depth, thresholds, failure_of(result.id, result.sides))) {
      finding.workload = users[result.id];
      finding.cases = {finding.case_id = result.id};
      finding.benchdnn = benchdnn_line(report, result, finding);
      // A layer that was timed inside its pass may have another speed alone.
      const bool needs_pass = !result.timed_in.empty() &&
                              (finding.kind == Kind::slower || finding.kind == Kind::faster);
      collector.add(
          finding, result.id,
          needs_pass ? Strings{"--workload", result.timed_in} : Strings{"--case", result.id},
          &result);
    }
  }
  return collector.worst_first();
}

}  // namespace upgate::analysis
