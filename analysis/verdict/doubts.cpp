// Finds the evidence that a measured report lacks. Findings play no part here.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/policy.hpp"
#include "analysis/verdict/verdict.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// If less of a file ran than this, a caveat gives the share.
constexpr double whole_share = 0.99;

// Names a single case by its line, and counts several.
std::string cases_text(const Strings& ids) {
  if (ids.empty()) return {};
  return ids.size() == 1 ? ids[0] : util::counted(ids.size(), "named case");
}

// Words one doubt for all workloads and cases that have the same predicate.
class DoubtList {
 public:
  // A predicate continues a sentence that starts with the subject. An empty predicate adds nothing.
  void add(const core::WorkloadResult& workload, const std::string& predicate) {
    if (!predicate.empty()) groups_[predicate].workloads.push_back(workload.name);
  }
  void add(const core::CaseResult& result, const std::string& predicate) {
    if (!predicate.empty()) groups_[predicate].cases.push_back(result.id);
  }
  void add(core::Doubt doubt) { whole_.push_back(std::move(doubt)); }

  [[nodiscard]] std::vector<core::Doubt> all() const {
    auto doubts = whole_;
    for (const auto& [predicate, group] : groups_) {
      const auto names =
          util::join_filled({util::join(group.workloads, ", "), cases_text(group.cases)}, ", ");
      auto& doubt = doubts.emplace_back(fmt::format("{} {}", names, predicate), group.workloads);
      util::append(doubt.subjects, group.cases);
    }
    return doubts;
  }

 private:
  struct Group {
    Strings workloads, cases;
  };

  std::vector<core::Doubt> whole_;
  std::map<std::string, Group> groups_;
};

bool was_exercised(const core::Report& report, const core::CaseResult& result) {
  const auto& candidate = result.sides.candidate;
  return candidate.status != Status::unsupported && report.was_tried(candidate);
}

bool has_explored(const core::Report& report) {
  return report.explored && report.explored->cases > 0;
}

bool was_run(const core::WorkloadResult& workload) {
  return workload.facts.command && workload.sides.candidate.status != Status::not_run;
}

// Whether the case shows what the upgrade does to it. A failure or a loss is a result too.
bool has_result(const core::Report& report, const core::CaseResult& result) {
  const auto& [baseline, candidate] = result.sides;
  if (is_broken(candidate.status)) return true;
  if (candidate.status == Status::unsupported) return is_supported(baseline);
  return report.was_tried(candidate) && report.was_tried(baseline);
}

std::string why_no_result(const core::Report& report, const core::CaseResult& result) {
  const auto& [baseline, candidate] = result.sides;
  if (candidate.status != Status::unsupported)
    return not_run_text(result, report.was_tried(candidate) ? Which::baseline : Which::candidate);
  return baseline.status == Status::unsupported ? "unsupported on both sides"
                                                : "unsupported on the candidate";
}

// A side that ran its cases on another number of threads than was asked for. Commands do not count,
// since they choose their own threads.
std::optional<Which> side_on_other_threads(const core::Report& report) {
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (!report.cases.empty() && report.threads_of(which) != report.threads) return which;
  }
  return std::nullopt;
}

std::string threads_caveat(const core::Report& report, Which which) {
  const int ran = report.threads_of(which);
  return fmt::format(
      "{} ran on {}, not {}",
      ran == report.threads_of(other(which)) ? "both sides" : std::string("the ") + name_of(which),
      util::counted(ran, "thread"), report.threads);
}

// The doubt about the speed of something that can be timed. On the wrong number of threads, a
// larger budget would not help, and another doubt says so.
std::string open_speed(const core::Report& report, const core::Result& result,
                       std::optional<double> excluded) {
  const auto& interval = result.speed.interval;
  if (!excluded || side_on_other_threads(report) || (interval && interval->low >= 1 / *excluded))
    return {};
  if (!interval && (result.sides.baseline.flaky || result.sides.candidate.flaky))
    return "failed too often to be timed";
  return fmt::format("may still be over {:.0f} % slower; raise the timing budget",
                     100 * (*excluded - 1));
}

std::string doubt_of(const core::Report& report, const core::CaseResult& result) {
  if (!has_result(report, result))
    return fmt::format("could not be tested ({})", why_no_result(report, result));
  const auto& candidate = result.sides.candidate;
  if (candidate.status == Status::ok && candidate.checked == core::protocol::Outcome::none)
    return "could not be tested (the reference cannot tell the values)";
  if (!report.timing || !result.ran_on_both()) return {};
  return open_speed(report, result, policy::slowdown_to_exclude(report, result));
}

std::string doubt_of_command(const core::Report& report, const core::WorkloadResult& workload) {
  if (!workload.obstacle.empty()) return "could not be compared";
  if (!was_run(workload)) return "could not be run";
  // A failing command hides any other change that it would have shown.
  if (workload.sides.candidate.status != Status::ok) return "could not be tested (it fails)";
  if (workload.traced && workload.traced->problems.empty())
    return "showed no call of oneDNN on either side, so it does not test the library";
  if (!report.timing || !can_be_timed(report, workload)) return {};
  return open_speed(report, workload, policy::slowdown_to_exclude(report, workload));
}

// For a model, or for a file of which enough ran.
std::string doubt_of(const core::Report& report, const core::WorkloadResult& workload) {
  const auto untested = std::ranges::count_if(workload.uses, [&](const core::Use& use) {
    return !has_result(report, report.find_case(use.case_id));
  });
  if (untested > 0 && !workload.facts.is_counted)
    return fmt::format("could not be tested ({} of its {} cases did not run)", untested,
                       workload.uses.size());
  const auto excluded = policy::slowdown_to_exclude(report, workload);
  if (!report.timing || !excluded) return {};
  if (!can_be_timed(report, workload))
    return fmt::format("could not be timed ({} of its {} cases did not run on both sides)",
                       missing_cases(report, workload), workload.uses.size());
  if (!pass_failure(workload).empty()) return "could not be timed (its whole pass failed)";
  return open_speed(report, workload, excluded);
}

std::string share_caveat(const core::Report& report, const core::WorkloadResult& workload) {
  if (!workload.facts.is_counted) return {};
  const double share = share_that_ran(report, workload);
  if (share >= whole_share) return {};
  // A share just under a limit must not be rounded up to that limit.
  const double shown = std::min(share, (share < least_share ? least_share : whole_share) - 0.001);
  return fmt::format("{} of the {} of {} {} on both sides", util::part_text(shown),
                     has_logged_times(workload) ? "time" : "calls", workload.name,
                     report.dispatch_only ? "could be created" : "ran");
}

void add_workload(const core::Report& report, const core::WorkloadResult& workload,
                  DoubtList& doubts) {
  if (workload.facts.command) {
    doubts.add(workload, doubt_of_command(report, workload));
  } else if (workload.facts.is_generated) {
    doubts.add(workload, has_explored(report) ? "" : "could not be run");
  } else if (workload.is_suite) {
    // A suite has many cases that no version supports, so one case that ran is enough.
    const bool has_run = std::ranges::any_of(workload.uses, [&](const core::Use& use) {
      return was_exercised(report, report.find_case(use.case_id));
    });
    doubts.add(workload, has_run ? "" : "could not be run");
  } else if (workload.facts.is_counted && !can_be_timed(report, workload)) {
    const auto share = share_caveat(report, workload);
    doubts.add({fmt::format("only {}, and a pass needs {:.0f} %", share, 100 * least_share),
                {workload.name},
                share});
  } else {
    doubts.add(workload, doubt_of(report, workload));
  }
}

}  // namespace

std::vector<core::Doubt> find_doubts(const core::Report& report) {
  if (report.installs.baseline.fault) return {{"there is no baseline to compare with"}};
  if (report.installs.candidate.fault) return {{"the candidate is unusable"}};
  if (report.build_only) {
    if (report.installs.candidate.spec.starts_with("git:")) return {};
    return {{"the target only builds, and the candidate came built"}};
  }

  DoubtList doubts;
  if (report.needs_speed && !report.timing) {
    doubts.add({fmt::format("{} must report speed, and {}", report.target,
                            report.emulated ? "was only emulated" : "was not timed")});
  }
  if (const auto which = side_on_other_threads(report); which && report.timing) {
    const auto threads = threads_caveat(report, *which);
    const auto& [baseline, candidate] = report.installs;
    doubts.add({.reason = fmt::format("{}, so no speed can give a pass; try --threads {}", threads,
                                      std::min(baseline.threads, candidate.threads).value_or(1)),
                .caveat = threads});
  }
  for (const auto& workload : report.workloads) add_workload(report, workload, doubts);
  for (const auto& result : report.named_cases()) doubts.add(result, doubt_of(report, result));
  if (const auto layers = policy::open_layers(report); !layers.empty()) {
    doubts.add({fmt::format("{} of models may be slow enough to block; time them with --case, or "
                            "accept 'elsewhere'",
                            util::counted(layers.size(), "layer")),
                layers});
  }

  // If nothing even started, as with an ISA that the CPU lacks, one doubt replaces all others.
  const auto was_tried = [](const core::CaseResult& result) {
    return result.sides.candidate.status != Status::not_run || result.sides.candidate.created;
  };
  const auto was_started = [](const core::WorkloadResult& workload) {
    return was_run(workload) || !workload.obstacle.empty();
  };
  if (!has_explored(report) && std::ranges::none_of(report.cases, was_tried) &&
      std::ranges::none_of(report.workloads, was_started))
    return {{"nothing that was asked for could be run"}};
  return doubts.all();
}

Strings find_caveats(const core::Report& report) {
  const auto& [baseline, candidate] = report.installs;
  if (baseline.fault || candidate.fault) return {};
  Strings caveats;
  if (report.dispatch_only) caveats.emplace_back("nothing was executed");
  if (const auto which = side_on_other_threads(report))
    caveats.push_back(threads_caveat(report, *which));
  if (!candidate.sha256.empty() && candidate.sha256 == baseline.sha256)
    caveats.emplace_back("both sides loaded the same file");
  if (candidate.is_environment && !candidate.version.empty() &&
      candidate.version == baseline.version && candidate.commit == baseline.commit)
    caveats.push_back("both sides have the same oneDNN, " + candidate.version);
  Strings broken;
  for (const auto& result : report.named_cases()) {
    if (is_broken_on_both(result)) broken.push_back(result.id);
  }
  if (!broken.empty())
    caveats.push_back(fmt::format("{} {} broken on both sides", cases_text(broken),
                                  broken.size() == 1 ? "is" : "are"));
  for (const auto& workload : report.workloads) caveats.push_back(share_caveat(report, workload));
  std::erase(caveats, "");
  return caveats;
}

}  // namespace upgate::analysis
