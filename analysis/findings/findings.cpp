#include "analysis/findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/verdict/policy.hpp"
#include "core/report/reach.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// Gives a cost the change of implementation as its cause, so that cases can share the finding.
std::optional<Finding> by_cause(std::optional<Finding> found, const core::Result& result) {
  if (!found) return found;
  found->summary += ", " + core::implementation_text(result.sides);
  found->cause = fallback_cause(result);
  return found;
}

// What creation alone shows. The scratchpads of a suite's odd shapes would only be noise.
std::vector<Finding> dispatch_changes_of(const core::Result& result, bool is_in_use,
                                         const core::Thresholds& thresholds) {
  std::vector<Finding> findings;
  for (const auto& found :
       {failure_of(result.id, result.sides), untimed_fallback_of(result),
        by_cause(find_slower_creation(result), result),
        is_in_use ? by_cause(find_larger_scratchpad(result, thresholds), result) : std::nullopt}) {
    if (found) findings.push_back(*found);
  }
  return findings;
}

std::vector<Finding> changes_of(const core::Result& result, core::Depth depth,
                                const core::Thresholds& thresholds,
                                const std::optional<Finding>& failure) {
  auto findings =
      depth == core::Depth::timed ? find_costs(result, thresholds) : std::vector<Finding>{};
  for (const auto& found :
       {failure, fallback_of(result), find_lost_accuracy(result), find_cache_miss(result),
        find_resized_buffer(result.sides), find_more_instructions(result, thresholds)}) {
    if (found) findings.push_back(*found);
  }
  const auto& speed = result.speed;
  const bool is_screened = depth == core::Depth::screened;
  if (const auto creation =
          is_screened ? by_cause(find_slower_creation(result), result) : std::nullopt)
    findings.push_back(*creation);
  if (is_screened ? speed.change != Change::slower
                  : depth != core::Depth::timed || !speed.has_changed())
    return findings;

  auto summary = "speedup " + core::speedup_text(speed);
  if (!result.sides.candidate.implementation.empty())
    summary += ", " + core::implementation_text(result.sides);
  findings.push_back({.kind = speed.change == Change::slower ? Kind::slower : Kind::faster,
                      .summary = summary,
                      .growth = 1 / speed.speedup.value_or(1),
                      .cause = is_screened ? fallback_cause(result) : ""});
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
  explicit Collector(const core::Report& report) : report_(report) {
    for (const auto& cause : report.causes) {
      for (const auto& id : cause.cases)
        causes_.try_emplace({id, cause.kind, cause.origin}, &cause);
    }
  }

  // `selection` holds the flags that select the finding's case or workload in a reproducer.
  void add(Finding finding, const std::string& subject, const Strings& selection,
           const core::CaseResult* result = nullptr) {
    const bool merges = result != nullptr && result->of_suite && !finding.cause.empty();
    const auto* cause = util::value_or(causes_, std::tuple(subject, finding.kind, finding.origin));
    // An [[accept]] may have the id that the case gets when its cause is not traced.
    for (const auto& key :
         {std::string(finding.cause), cause != nullptr ? cause->key : finding.cause}) {
      finding.cause =
          finding_id(finding.kind, key.empty() ? subject : name_of(finding.origin) + key);
      finding.id = merges ? finding.cause : finding_id(finding.kind, subject);
      policy::apply(report_, finding);
    }
    finding.reproducer = report_.reproducer(selection, result);
    if (cause != nullptr) {
      if (cause->trigger) finding.triggers = {*cause->trigger};
      for (const auto& name : cause->networks) util::add_once(finding.networks, name);
    }
    const Rank rank{
        result != nullptr && (result->depth == core::Depth::screened || report_.dispatch_only)
            ? finding.growth.value_or(0)
            : 0,
        cause != nullptr && cause->cases.front() == subject};
    if (merges) {
      // What blocks stays apart, or it would hide a larger slowdown that does not.
      const auto [entry, is_new] = merged_.try_emplace(
          {finding.id, finding.accepted, finding.blocking}, findings_.size(), rank);
      auto& [place, best] = entry->second;
      if (rank > best) std::swap(finding, findings_[place]);
      best = std::max(best, rank);
      if (!is_new) return merge(finding, findings_[place]);
    }
    findings_.push_back(std::move(finding));
  }

  // Call this once the report's own findings are whole.
  void find_reach() { core::find_reach(report_, findings_); }

  // A finding of another CPU is left out if the report's own CPU has it too, and no less gravely.
  void adopt(const Finding& finding) {
    const auto same = std::ranges::find_if(findings_, [&](const Finding& known) {
      return known.id == finding.id && known.origin == finding.origin &&
             (known.blocking || !finding.blocking) &&
             (known.reaches_workloads() || !finding.reaches_workloads());
    });
    if (same == findings_.end()) {
      findings_.push_back(finding);
    } else if (!same->targets.empty()) {
      util::add_once(same->targets, finding.targets.front());
    }
  }

  [[nodiscard]] std::vector<Finding> worst_first() {
    if (!policy::blocks_elsewhere(report_)) {
      for (auto& finding : findings_)
        finding.blocking =
            finding.blocking && (finding.reaches_workloads() || finding.is_of_install());
    }
    std::ranges::stable_sort(findings_, {}, [](const Finding& finding) {
      return std::tuple(!finding.blocking, finding.kind, finding.origin, !finding.case_id.empty(),
                        -std::abs(std::log(finding.growth.value_or(1))),
                        -std::ssize(finding.cases));
    });
    return std::move(findings_);
  }

 private:
  // Of the cases that share a finding, the first with the highest rank stands for all: how much
  // slower the screen found it, and whether it is a cause's smallest case.
  using Rank = std::tuple<double, bool>;

  static void merge(const Finding& part, Finding& whole) {
    util::append(whole.cases, part.cases);
    for (const auto& name : part.networks) util::add_once(whole.networks, name);
    for (const auto& trigger : part.triggers) {
      if (!util::has(whole.triggers, trigger.conditions, &core::Trigger::conditions))
        whole.triggers.push_back(trigger);
    }
  }

  const core::Report& report_;
  std::map<std::tuple<std::string, Kind, Origin>, const core::TracedCause*> causes_;
  std::vector<Finding> findings_;
  std::map<std::tuple<std::string, std::string, bool>, std::pair<std::size_t, Rank>> merged_;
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

std::map<std::string, Strings> networks_by_case(const core::Report& report) {
  std::map<std::string, Strings> networks;
  for (const auto& workload : report.workloads) {
    for (const auto& use : workload.uses) {
      if (!use.networks.empty()) networks[use.case_id] = use.networks;
    }
  }
  return networks;
}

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
    // A command from the command line is selected by its flags alone.
    if (!util::has(selection, "--"))
      selection.insert(selection.begin(), {"--workload", workload.name});
    for (auto& finding : changes_of(workload, core::Depth::timed, thresholds, failure)) {
      finding.workload = workload.name;
      collector.add(finding, workload.id, selection);
    }
  }
  auto users = first_users(report);
  auto networks = networks_by_case(report);
  for (const auto& result : report.cases) {
    if (is_left_out_of_build(result)) continue;
    const bool is_in_use = !result.of_suite || !networks[result.id].empty();
    for (auto& finding : report.dispatch_only ? dispatch_changes_of(result, is_in_use, thresholds)
                                              : changes_of(result, result.depth, thresholds,
                                                           failure_of(result.id, result.sides))) {
      finding.workload = users[result.id];
      finding.networks = networks[result.id];
      // A fallback says all that this would, and a generated case cannot block.
      if (finding.kind == Kind::slower && result.depth == core::Depth::screened &&
          finding.networks.empty() && fallback_of(result))
        continue;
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
  collector.find_reach();
  for (const auto& cpu : report.other_cpus) {
    for (const auto& finding : cpu.findings) collector.adopt(finding);
  }
  return collector.worst_first();
}

}  // namespace upgate::analysis
