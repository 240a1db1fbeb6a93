#include "analysis/verdict/policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "core/report/reach.hpp"
#include "util/text.hpp"

namespace upgate::analysis::policy {
using core::Selector;
namespace {

bool matches(const std::string& pattern, const std::string& text) {
  return util::fits_any(text, {pattern});
}

// "bert" stands for all its types and batch sizes.
bool is_named_by(const std::string& pattern, const core::WorkloadResult& workload) {
  return matches(pattern, workload.name) || matches(pattern, workload.id) ||
         matches(pattern + ":*", workload.id);
}

bool selects(const Selector& selector, const core::WorkloadResult& workload) {
  return selector.case_id.empty() && is_named_by(selector.workload, workload);
}

bool selects(const Selector& selector, const core::Report& report, const std::string& case_id) {
  if (!matches(selector.case_id, case_id)) return false;
  return selector.workload.empty() || std::ranges::any_of(report.workloads, [&](auto& workload) {
           return is_named_by(selector.workload, workload) &&
                  util::has(workload.uses, case_id, &core::Use::case_id);
         });
}

// Whether the entry selects the finding, ignoring its `up_to` limit.
bool is_about(const core::Acceptance& entry, const core::Report& report, const Finding& finding) {
  const auto& selector = entry.selector;
  if (finding.kind != entry.kind.value_or(finding.kind)) return false;
  if (!entry.id.empty() && !matches(entry.id, finding.id)) return false;
  if (!entry.cause.empty() && !matches(entry.cause, finding.cause_or_id())) return false;
  if (selector.workload.empty() && selector.case_id.empty()) return true;
  if (!finding.case_id.empty()) return selects(selector, report, finding.case_id);
  return std::ranges::any_of(report.workloads, [&](auto& workload) {
    return workload.name == finding.workload && selects(selector, workload);
  });
}

// Raises `slowdown` to what the policy accepts for that finding. Empty if it accepts any slowdown.
std::optional<double> with_acceptances(const core::Report& report, const Finding& slower,
                                       double slowdown) {
  for (const auto& entry : report.policy.acceptances) {
    if (!is_about(entry, report, slower)) continue;
    if (!entry.up_to) return std::nullopt;
    slowdown = std::max(slowdown, 1 + *entry.up_to);
  }
  return slowdown;
}

// The worker cannot give the first threadpool releases a pool, so upgate itself causes that
// slowdown. A command brings its own pool.
bool is_for_lack_of_a_pool(const core::Report& report, const Finding& slower) {
  const auto& [baseline, candidate] = report.installs;
  const auto is_its_command = [&](const core::WorkloadResult& workload) {
    return workload.facts.command && workload.name == slower.workload;
  };
  return candidate.threads < baseline.threads &&
         util::has(candidate.build_options, "DNNL_CPU_RUNTIME=THREADPOOL") &&
         std::ranges::none_of(report.workloads, is_its_command);
}

bool is_untimed_and_in_use(const core::Report& report, const Finding& fallback) {
  if (!fallback.targets.empty())
    return !fallback.networks.empty() || !fallback.reach.seen_in.empty();
  return report.dispatch_only &&
         (!fallback.networks.empty() || !report.find_case(fallback.case_id).of_suite);
}

bool blocks(const core::Report& report, const Finding& finding) {
  const auto& policy = report.policy;
  // An unusable candidate is no upgrade, whatever the baseline does.
  const bool counts = finding.origin == Origin::introduced ||
                      (finding.is_of_install() && finding.origin == Origin::pre_existing);
  if (counts && finding.kind == Kind::fallback && policy.untimed_fallback_blocks &&
      is_untimed_and_in_use(report, finding))
    return true;
  if (finding.kind != Kind::slower) return counts && policy.blocking.contains(finding.kind);
  if (is_for_lack_of_a_pool(report, finding)) return false;
  if (finding.case_id.empty()) return policy.slower_workload_blocks;
  const auto& result = report.find_case(finding.case_id);
  if (policy.slower_named_case_blocks && result.named) return true;
  // Nobody is known to run a generated case.
  if (result.depth == core::Depth::screened && finding.networks.empty()) return false;
  return policy.slower_case_blocks_past && finding.growth > 1 + *policy.slower_case_blocks_past;
}

}  // namespace

double threshold_of(const core::Report& report, const core::WorkloadResult& workload) {
  double threshold = report.policy.thresholds.workload;
  for (const auto& entry : report.policy.overrides) {
    if (selects(entry.selector, workload)) threshold = entry.threshold;
  }
  return threshold;
}

double threshold_of(const core::Report& report, const core::CaseResult& result) {
  double threshold = report.policy.thresholds.of_case;
  for (const auto& entry : report.policy.overrides) {
    if (selects(entry.selector, report, result.id)) threshold = entry.threshold;
  }
  return threshold;
}

std::optional<double> slowdown_to_exclude(const core::Report& report,
                                          const core::WorkloadResult& workload) {
  if (!report.policy.slower_workload_blocks) return std::nullopt;
  return with_acceptances(report,
                          {.kind = Kind::slower,
                           .id = finding_id(Kind::slower, workload.id),
                           .workload = workload.name},
                          std::max(excluded_of_workload, 1 + threshold_of(report, workload)));
}

std::optional<double> slowdown_to_exclude(const core::Report& report,
                                          const core::CaseResult& result) {
  const auto& policy = report.policy;
  const auto blocks_past = policy.slower_named_case_blocks ? 0 : policy.slower_case_blocks_past;
  if (!blocks_past) return std::nullopt;
  return with_acceptances(
      report,
      {.kind = Kind::slower, .id = finding_id(Kind::slower, result.id), .case_id = result.id},
      std::max({excluded_of_case, 1 + threshold_of(report, result), 1 + *blocks_past}));
}

std::string acceptance_of(const core::Report& report, const Finding& finding) {
  auto reason = finding.accepted;
  for (const auto& entry : report.policy.acceptances) {
    const bool too_large = entry.up_to && finding.growth > 1 + *entry.up_to;
    if (!too_large && is_about(entry, report, finding)) reason = entry.reason;
  }
  return reason;
}

void apply(const core::Report& report, Finding& finding) {
  finding.accepted = acceptance_of(report, finding);
  finding.blocking = finding.accepted.empty() && blocks(report, finding);
}

// With only suites, nothing could reach a workload, and nothing would ever block.
bool blocks_elsewhere(const core::Report& report) {
  return report.policy.elsewhere_blocks || !has_own_workloads(report);
}

Strings open_layers(const core::Report& report) {
  if (!blocks_elsewhere(report) || !report.policy.slower_case_blocks_past) return {};
  return util::filter(report.open_layers, [&](const std::string& id) {
    return with_acceptances(report, {.kind = Kind::slower, .case_id = id}, 1).has_value();
  });
}

core::Acceptance acceptance_for(const core::Group& group, const std::string& reason) {
  constexpr double room_for_noise = 1.5, least_loss = 0.01;
  core::Acceptance entry{.reason = reason};
  (group.findings.size() > 1 ? entry.cause : entry.id) = group.id();
  const auto& report = group.outcome->report;
  double loss = 0;
  for (const auto* finding : group.findings) {
    loss = std::max(loss, room_for_noise * (finding->growth.value_or(1) - 1));
    if (!report || finding->kind != Kind::slower) continue;
    // Otherwise a doubt would remain that the loss is past the limit.
    const core::Result* result =
        finding->case_id.empty()
            ? util::find(report->workloads, finding->workload, &core::WorkloadResult::name)
            : static_cast<const core::Result*>(&report->find_case(finding->case_id));
    if (result != nullptr && result->speed.interval)
      loss = std::max(loss, 1 / result->speed.interval->low - 1);
  }
  if (loss > 0 && loss < core::Policy::largest_share) entry.up_to = std::max(loss, least_loss);
  return entry;
}

Strings unused_entries(const core::Report& report) {
  using std::ranges::none_of;
  Strings unused;
  for (const auto& entry : report.policy.overrides) {
    const auto& selector = entry.selector;
    if (none_of(report.workloads, [&](auto& workload) { return selects(selector, workload); }) &&
        none_of(report.cases, [&](auto& result) { return selects(selector, report, result.id); }))
      unused.push_back(
          fmt::format("the override at line {} matches nothing that ran", selector.line));
  }
  for (const auto& entry : report.policy.acceptances) {
    if (none_of(report.findings, [&](auto& finding) { return is_about(entry, report, finding); }) &&
        !util::has(report.open_layers, entry.selector.case_id))
      unused.push_back(
          fmt::format("the accept at line {} matches no finding", entry.selector.line));
  }
  return unused;
}

}  // namespace upgate::analysis::policy
