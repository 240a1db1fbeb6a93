// Lists what a comparison left unknown.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/verdict.hpp"
#include "core/report/privacy.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// Why a case or a workload that ran on both sides has no speed.
const char* why_untimed(const core::Result& result) {
  return result.sides.baseline.flaky || result.sides.candidate.flaky
             ? "it failed too often to be timed"
             : "the timing budget ended first; raise it";
}

// Empty if the case was checked, or if a finding already says why it was not.
std::string why_unchecked(const core::Report& report, const core::CaseResult& result) {
  const auto& [baseline, candidate] = result.sides;
  for (const auto which : core::both) {
    const auto& side = result.sides[which];
    if (!report.was_tried(side)) return not_run_text(result, which) + ": " + side.detail;
  }
  if (is_left_out_of_build(result) && is_supported(baseline))
    return "on the candidate, " + candidate.detail;
  if (candidate.status == Status::unsupported && !is_supported(baseline)) {
    // A suite has many cases that no version supports, so their many reasons are left out.
    if (baseline.status == Status::unsupported)
      return result.of_suite ? "unsupported on both sides"
                             : "unsupported on both sides: " + candidate.detail;
    return result.of_suite
               ? "unsupported on the candidate, and broken on the baseline"
               : fmt::format("unsupported on the candidate; on the baseline: {}", baseline.detail);
  }
  return {};
}

// Cases with the same reason share an entry, unless different private workloads own them.
void add_cases(const core::Report& report, std::vector<core::NotTested>& entries) {
  auto owners = private_cases(report);
  std::map<std::tuple<std::string, std::string, bool>, Strings> groups;
  for (const auto& result : report.cases) {
    const bool lacks_only_speed = report.timing && result.depth == core::Depth::timed &&
                                  result.ran_on_both() && result.observations.empty();
    const auto reason = lacks_only_speed ? why_untimed(result) : why_unchecked(report, result);
    if (!reason.empty()) groups[{reason, owners[result.id], lacks_only_speed}].push_back(result.id);
  }
  for (const auto& [key, ids] : groups) {
    const auto& [reason, owner, lack_only_speed] = key;
    const auto what = ids.size() == 1 ? ids[0] : util::counted(ids.size(), "case");
    entries.push_back({lack_only_speed ? "the speed of " + what : what, reason, owner});
  }
}

void add_unchecked(const core::Report& report, std::vector<core::NotTested>& entries) {
  const auto unchecked = std::ranges::count_if(report.cases, [](const core::CaseResult& result) {
    return result.sides.candidate.checked == core::protocol::Outcome::none;
  });
  if (unchecked == 0) return;
  entries.push_back({"the values of " + util::counted(unchecked, "case"),
                     "the reference cannot tell them, or would take too long"});
}

void add_unconfirmed(const core::Report& report, std::vector<core::NotTested>& entries) {
  std::map<std::string, std::size_t> open;
  std::set<std::string> settled;
  for (const auto& result : report.cases) {
    if (side_on_reference(result) != Which::candidate) continue;
    ++open[fallback_cause(result)];
    if (result.speed.has_changed() || result.speed.not_slower() == true)
      settled.insert(fallback_cause(result));
  }
  std::size_t count = 0;
  for (const auto& [cause, cases] : open) count += settled.contains(cause) ? 0 : cases;
  if (count == 0) return;
  entries.push_back({util::counted(count, "case") + " that fell to a reference implementation",
                     "timing has not confirmed that they are slower"});
}

// Counts the cases that were logged on an optimised kernel, but run a reference implementation on
// both sides here. A layout that suited the logged CPU may have no kernel on this CPU.
std::size_t stranded_cases(const core::Report& report, const core::WorkloadResult& workload) {
  return std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    const auto& [baseline, candidate] = report.find_case(use.case_id).sides;
    return !use.implementation.empty() && !is_reference(use.implementation) &&
           is_reference(baseline.implementation) && is_reference(candidate.implementation);
  });
}

// How the replay differs from the recorded run. A fact differs if neither side has it.
Strings differences_from(const core::Provenance& recorded,
                         const core::Sides<core::InstallFacts>& installs) {
  Strings phrases;
  const auto add = [&](const char* what, const std::string& logged,
                       std::string core::InstallFacts::* fact) {
    const auto &before = installs.baseline.*fact, &after = installs.candidate.*fact;
    // A release before 1.6 does not say which ISA it uses.
    if (logged.empty() || after.empty() || after == "default" || logged == before ||
        logged == after)
      return;
    phrases.push_back(
        fmt::format("its {} was {}, and here is {}", what, logged,
                    core::implementation_text(core::Sides<std::string>{before, after})));
  };
  add("version", recorded.version, &core::InstallFacts::version);
  add("threading", recorded.threading, &core::InstallFacts::threading);
  add("ISA", recorded.isa, &core::InstallFacts::isa);
  return phrases;
}

// What the workload's file or command leaves unknown.
std::vector<core::NotTested> own_entries(const core::Report& report,
                                         const core::WorkloadResult& workload) {
  const auto& name = workload.name;
  const auto& facts = workload.facts;
  std::vector<core::NotTested> entries;
  const auto whole = coverage_of(workload.uses, facts.skipped).logged;
  for (const auto& [reason, calls, logged, kind] : facts.skipped) {
    const auto time =
        logged.count() > 0 ? fmt::format(" ({} of its time)", util::part_text(logged / whole)) : "";
    entries.push_back(
        {fmt::format("{} of {}{}", util::counted(calls, "call"), name, time), reason});
  }
  if (!facts.notes.empty())
    entries.push_back({name + " exactly as it is", util::join(facts.notes, "; ")});
  if (const auto phrases =
          differences_from(facts.recorded.value_or(core::Provenance{}), report.installs);
      !phrases.empty())
    entries.push_back({name + " as it was recorded", util::join(phrases, "; ")});
  if (const auto count = stranded_cases(report, workload); count > 0) {
    entries.push_back(
        {fmt::format("the logged kernels of {} of {}", util::counted(count, "case"), name),
         "both sides run a reference implementation; record the log on a CPU like this one"});
  }
  if (!workload.obstacle.empty())
    entries.push_back({workload.ran_on_both() ? "the speed of " + name : name, workload.obstacle});
  if (report.installs.candidate.is_environment && workload.ran_on_both() && !workload.agreement)
    entries.push_back({"the results of " + name,
                       "name the file that it writes with --output, or 'output' in upgate.toml"});
  if (facts.command && report.emulated) entries.push_back({name, "commands are not emulated"});
  if (facts.command && report.dispatch_only) entries.push_back({name, "a command must execute"});
  if (facts.command && is_broken(workload.sides.baseline.status) &&
      is_broken(workload.sides.candidate.status))
    entries.push_back({name, "it fails on both sides, which would hide a new failure"});
  for (auto& entry : entries) entry.private_workload = facts.is_private ? name : "";
  return entries;
}

void add_whole(const core::Report& report, const core::WorkloadResult& workload,
               std::vector<core::NotTested>& entries) {
  const auto& name = workload.name;
  const bool timed = can_be_timed(report, workload);
  const auto missing = missing_cases(report, workload);
  const auto cases =
      fmt::format("{} of its {} cases did not run on both sides", missing, workload.uses.size());
  if (workload.facts.is_counted && !timed) {
    entries.push_back(
        {name + " as a whole", fmt::format("only {} of it ran on both sides",
                                           util::part_text(share_that_ran(report, workload)))});
  } else if (missing > 0) {
    entries.push_back(
        timed ? core::NotTested{"part of " + name, cases + ", and are left out of its speed"}
              : core::NotTested{name + " as a whole", cases});
  }
  if (!timed || !report.timing || workload.speed.speedup) return;
  if (const auto failure = pass_failure(workload); !failure.empty()) {
    entries.push_back({"the speed of " + name, "its whole pass failed: " + failure,
                       workload.facts.is_private ? name : ""});
    return;
  }
  entries.push_back({"the speed of " + name, why_untimed(workload)});
}

}  // namespace

std::string not_run_text(const core::Result& result, Which which) {
  return fmt::format("{} on the {}", result.sides[which].created ? "only created" : "not run",
                     name_of(which));
}

std::size_t missing_cases(const core::Report& report, const core::WorkloadResult& workload) {
  return std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    return !report.works_on_both(report.find_case(use.case_id));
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

std::vector<core::NotTested> find_not_tested(const core::Report& report) {
  auto entries = report.unapplied;
  util::append(entries, report.left_out);
  if (report.emulated) {
    entries.push_back(
        {"speed and memory", "an emulator shows correctness, dispatch and instructions"});
  } else if (report.dispatch_only) {
    entries.push_back(
        {"results and speed", "cases were only created for this CPU, and not executed"});
  } else if (!report.timing) {
    entries.push_back({"speed", "not measured (--no-timing)"});
  }
  if (!report.other_cpus.empty())
    entries.push_back({"results and speed on other CPUs", "cases were only created for them"});
  for (const auto which : core::both) {
    const int threads = report.threads_of(which);
    if (threads == report.threads) continue;
    entries.push_back(
        {fmt::format("{} on the {}", util::counted(report.threads, "thread"), name_of(which)),
         fmt::format("with its threading runtime it ran {}", threads)});
  }
  for (const auto& workload : report.without_suites()) {
    add_whole(report, workload, entries);
    util::append(entries, own_entries(report, workload));
  }
  add_cases(report, entries);
  add_unchecked(report, entries);
  add_unconfirmed(report, entries);
  return entries;
}

}  // namespace upgate::analysis
