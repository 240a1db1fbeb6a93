#include "analysis/verdict/not_tested.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/fallbacks.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "core/report/privacy.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
using core::Status;
namespace {

constexpr auto out_of_budget = "the timing budget ended first; raise it";
constexpr auto too_flaky = "it failed too often to be timed";

// Empty where a finding tells the story, or the case was checked and timed.
std::string gap_reason(const core::CaseResult& result, bool timed) {
  const auto& [baseline, candidate] = result.sides;
  for (const auto which : core::both) {
    const auto& side = result.sides[which];
    if (side.status == Status::not_run)
      return fmt::format("{} on the {}: {}", side.created ? "only created" : "not run",
                         name_of(which), side.detail);
  }
  if (candidate.status == Status::unsupported && baseline.status != Status::ok) {
    // A suite tries much that no version has, for many reasons.
    if (baseline.status == Status::unsupported)
      return result.of_suite ? "unsupported on both sides"
                             : "unsupported on both sides: " + candidate.detail;
    return result.of_suite
               ? "unsupported on the candidate, and broken on the baseline"
               : fmt::format("unsupported on the candidate; on the baseline: {}", baseline.detail);
  }
  if (!timed || result.depth != core::Depth::timed || !result.ran_on_both() ||
      !result.observations.empty())
    return "";
  return baseline.flaky || candidate.flaky ? too_flaky : out_of_budget;
}

void add_unchecked(const core::Report& report, std::vector<core::NotTested>& gaps) {
  const auto unchecked = std::ranges::count_if(report.cases, [](const core::CaseResult& result) {
    return result.sides.candidate.checked == core::protocol::Outcome::none;
  });
  if (unchecked == 0) return;
  gaps.push_back({"the values of " + util::counted(unchecked, "case"),
                  "the reference cannot tell them, or would take too long"});
}

void add_unconfirmed(const core::Report& report, std::vector<core::NotTested>& gaps) {
  std::map<std::string, std::size_t> open;
  std::set<std::string> settled;
  for (const auto& result : report.cases) {
    if (side_on_reference(result) != core::Which::candidate) continue;
    ++open[fallback_cause(result)];
    if (result.speed.change.value_or(core::Change::inconclusive) != core::Change::inconclusive)
      settled.insert(fallback_cause(result));
  }
  std::size_t count = 0;
  for (const auto& [cause, cases] : open) count += settled.contains(cause) ? 0 : cases;
  if (count == 0) return;
  gaps.push_back({util::counted(count, "case") + " that fell to a reference implementation",
                  "timing has not confirmed that they are slower"});
}

// A layout that suited the logged CPU may have no kernel on this one.
std::size_t stranded_cases(const core::Report& report, const core::WorkloadResult& workload) {
  return std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    const auto& [baseline, candidate] = report.find_case(use.case_id).sides;
    return !use.implementation.empty() && !is_reference(use.implementation) &&
           is_reference(baseline.implementation) && is_reference(candidate.implementation);
  });
}

// What its file or its command leaves unknown.
std::vector<core::NotTested> own_gaps(const core::Report& report,
                                      const core::WorkloadResult& workload) {
  const auto& name = workload.name;
  const auto& facts = workload.facts;
  std::vector<core::NotTested> gaps;
  const auto whole = coverage_of(workload.uses, facts.skipped).logged;
  for (const auto& [reason, calls, logged] : facts.skipped) {
    const auto time =
        logged.count() > 0 ? fmt::format(" ({} of its time)", util::part_text(logged / whole)) : "";
    gaps.push_back({fmt::format("{} of {}{}", util::counted(calls, "call"), name, time), reason});
  }
  if (!facts.notes.empty())
    gaps.push_back({name + " exactly as it is", util::join(facts.notes, "; ")});
  if (const auto count = stranded_cases(report, workload); count > 0) {
    gaps.push_back(
        {fmt::format("the logged kernels of {} of {}", util::counted(count, "case"), name),
         "both sides run a reference implementation; record the log on a CPU like this one"});
  }
  if (!workload.obstacle.empty())
    gaps.push_back({workload.ran_on_both() ? "the speed of " + name : name, workload.obstacle});
  if (facts.command && report.emulated) gaps.push_back({name, "commands are not emulated"});
  if (facts.command && is_broken(workload.sides.baseline.status) &&
      is_broken(workload.sides.candidate.status))
    gaps.push_back({name, "it fails on both sides, which would hide a new failure"});
  for (auto& gap : gaps) gap.private_workload = facts.is_private ? name : "";
  return gaps;
}

void add_whole(const core::Report& report, const core::WorkloadResult& workload,
               std::vector<core::NotTested>& gaps) {
  const auto& name = workload.name;
  const bool timed = can_be_timed(report, workload);
  const auto missing = missing_cases(report, workload);
  const auto cases =
      fmt::format("{} of its {} cases did not run on both sides", missing, workload.uses.size());
  if (workload.facts.is_counted && !timed) {
    gaps.push_back(
        {name + " as a whole", fmt::format("only {} of it ran on both sides",
                                           util::part_text(share_that_ran(report, workload)))});
  } else if (missing > 0) {
    gaps.push_back(
        timed ? core::NotTested{"part of " + name, cases + ", and are left out of its speed"}
              : core::NotTested{name + " as a whole", cases});
  }
  if (!timed || !report.timing || workload.speed.speedup) return;
  if (const auto failure = pass_failure(workload); !failure.empty()) {
    gaps.push_back({"the speed of " + name, "its whole pass failed: " + failure,
                    workload.facts.is_private ? name : ""});
    return;
  }
  const bool flaky = workload.sides.baseline.flaky || workload.sides.candidate.flaky;
  gaps.push_back({"the speed of " + name, flaky ? too_flaky : out_of_budget});
}

}  // namespace

std::size_t missing_cases(const core::Report& report, const core::WorkloadResult& workload) {
  return std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    return !report.find_case(use.case_id).ran_on_both();
  });
}

bool can_be_timed(const core::Report& report, const core::WorkloadResult& workload) {
  if (const auto& command = workload.facts.command)
    return command->is_timed && workload.ran_on_both() && workload.obstacle.empty();
  if (workload.facts.is_counted) return share_that_ran(report, workload) >= least_share;
  return !workload.is_suite && missing_cases(report, workload) == 0;
}

std::string pass_failure(const core::WorkloadResult& workload) {
  const auto& [baseline, candidate] = workload.sides;
  return candidate.detail.empty() ? baseline.detail : candidate.detail;
}

std::vector<core::NotTested> find_gaps(const core::Report& report) {
  auto gaps = report.unapplied;
  if (report.emulated) {
    gaps.push_back({"speed and memory", "an emulator shows only correctness and dispatch"});
  } else if (!report.timing) {
    gaps.push_back({"speed", "not measured (--no-timing)"});
  }
  for (const auto which : core::both) {
    const int threads = report.threads_of(which);
    if (threads == report.threads) continue;
    gaps.push_back(
        {fmt::format("{} on the {}", util::counted(report.threads, "thread"), name_of(which)),
         fmt::format("with its threading runtime it ran {}", threads)});
  }
  for (const auto& workload : report.workloads) {
    if (workload.is_suite) continue;
    add_whole(report, workload, gaps);
    std::ranges::copy(own_gaps(report, workload), std::back_inserter(gaps));
  }

  auto owners = private_cases(report);
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> cases_by_reason;
  for (const auto& result : report.cases) {
    const auto reason = gap_reason(result, report.timing.has_value());
    if (!reason.empty()) cases_by_reason[{reason, owners[result.id]}].push_back(result.id);
  }
  for (const auto& [key, ids] : cases_by_reason) {
    const auto& [reason, owner] = key;
    const auto what = ids.size() == 1 ? ids[0] : util::counted(ids.size(), "case");
    gaps.push_back({reason == out_of_budget || reason == too_flaky ? "the speed of " + what : what,
                    reason, owner});
  }
  add_unchecked(report, gaps);
  add_unconfirmed(report, gaps);
  return gaps;
}

}  // namespace upgate::analysis
